import { attachedFiles, type Line, type RoomFile, uniqueById } from "@greenroom/core";
import type { TurnState } from "../../turn/turn-state.ts";

/** Reports from earlier turns on the batch's messages. Such a turn may have ended with a request, and no reply. */
function reportsBefore({ input: { batch, history } }: TurnState): Line[] {
  const asked = batch.map(({ line }) => line.request?.messageId ?? line.id);
  return history.filter(({ request }) => request && asked.includes(request.messageId));
}

/** What the turn's work and lookups give the reply: passages that it rests on, and files that it hands over. */
export function evidenceOf(
  turn: TurnState,
  reports: readonly Line[],
): Pick<Line, "citations" | "attachments" | "displays"> {
  const { history } = turn.input;
  const work = [...reportsBefore(turn), ...reports].filter(
    (line) => line.citations || line.attachments || line.displays,
  );
  const cited = turn.citedIn(turn.spoken);
  if (work.length + cited.length === 0) return {};

  const citations = uniqueById([...work.flatMap((line) => line.citations ?? []), ...cited]);
  const wasSent = ({ id }: RoomFile) =>
    history.some((line) => line.from && line.turn && attachedFiles(line).some((file) => file.id === id));
  const attachments = uniqueById(
    work.flatMap((line) => attachedFiles(line).filter((file) => reports.includes(line) || !wasSent(file))),
  );
  const wasShown = ({ id }: { id: string }) =>
    history.some((line) => line.from && line.displays?.some((shown) => shown.id === id));
  const displays = uniqueById(
    work.flatMap((line) => line.displays?.filter((each) => reports.includes(line) || !wasShown(each)) ?? []),
  );
  return {
    ...(citations.length > 0 && { citations }),
    ...(attachments.length > 0 && { attachments }),
    ...(displays.length > 0 && { displays }),
  };
}
