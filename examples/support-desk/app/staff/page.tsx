import type { Character, OpenRequest, RoomInfo } from "greenroom";
import { SourceNumbers } from "greenroom/core";
import { redirect } from "next/navigation";
import { deskOf } from "@/lib/desk";
import { signedIn } from "@/lib/session";
import { SHOPS } from "@/lib/shops";
import { answer, say, setPaused } from "./actions";
import { AutoRefresh, Summary } from "./live";

function Approval({ request }: { request: OpenRequest }) {
  if (request.kind !== "approval") return null;
  const { id, requester, tool, input } = request;
  return (
    <form action={answer.bind(null, id, false)}>
      <span>{`${requester.name} asks for ${tool} ${JSON.stringify(input)}`}</span>
      <input name="reason" aria-label="Reason" placeholder="Reason" maxLength={1_000} />
      <button type="submit">Decline</button>
      <button type="submit" formAction={answer.bind(null, id, true)}>
        Approve
      </button>
    </form>
  );
}

async function Ticket({
  desk,
  room: { id, person, paused, needsStaff },
}: {
  desk: Character;
  room: RoomInfo;
}) {
  const messages = await desk.history.list({ room: id, limit: 10 });
  return (
    <section>
      <h3>{needsStaff ? `${person} (asks for a person)` : person}</h3>
      {messages.map((message) => (
        <p key={message.id}>{`${message.from?.name}: ${new SourceNumbers().replace(message)}`}</p>
      ))}
      <form action={setPaused.bind(null, id, !paused)}>
        <button type="submit">{paused ? "Hand back" : "Take over"}</button>
      </form>
      {paused && (
        <form action={say.bind(null, id)}>
          <input name="text" aria-label="Reply" autoComplete="off" required />
          <button type="submit">Send</button>
        </form>
      )}
      <Summary room={id} />
    </section>
  );
}

export default async function StaffPage() {
  const { shop, person } = (await signedIn("staff")) ?? redirect("/");
  const desk = await deskOf(shop);
  const requests = await desk.requests.list({ answerableBy: person.id });
  const rooms = await desk.rooms.list({ limit: 20 });
  const { total } = await desk.usage.report({ from: `${new Date().toISOString().slice(0, 7)}-01` });
  const cost = total.cost === undefined ? "no known price" : `$${total.cost.toFixed(4)}`;
  return (
    <>
      <h1>{SHOPS[shop].name}: staff</h1>
      <AutoRefresh />
      <h2>Approvals</h2>
      {requests.length === 0 && <p>Nothing is waiting.</p>}
      {requests.map((request) => (
        <Approval key={request.id} request={request} />
      ))}
      <h2>Tickets</h2>
      {rooms.map((room) => (
        <Ticket key={room.id} desk={desk} room={room} />
      ))}
      <h2>This month's bill</h2>
      <p>{`${total.calls} calls, ${total.inputTokens + total.outputTokens} tokens, ${cost}`}</p>
    </>
  );
}
