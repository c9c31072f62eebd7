import type { Room } from "greenroom/core";
import type { DrawnModel } from "greenroom/media";
import type { StagePass } from "greenroom/server";
import { useState } from "preact/hooks";
import { submit } from "../api/paths.ts";
import type { Session } from "../api/session.ts";
import { FileDrop, Items } from "../backstage/parts.tsx";
import { pathOf, useAnswer } from "../backstage/use-answer.ts";
import { words as backstage } from "../i18n/backstage.ts";
import { language } from "../i18n/index.ts";
import { ask } from "../ui/ask.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Problem } from "../ui/problem.tsx";
import { Block, Labelled, Sheet, submitted } from "../ui/sheet.tsx";
import { LiveFigure, useAvatar, usePerformer } from "./stage.tsx";
import { words } from "./words.ts";

function Wardrobe({ session }: { session: Session }) {
  const { character } = session;
  const { value, error, errorAt, busy, change } = useAnswer<{ models: DrawnModel[] }>("avatars");
  const { value: avatar, reload } = useAvatar(character);
  const act = usePerformer(character.id, "direct");
  const [say, { moves, wear, worn, emotions }] = [words.value, backstage.value.engines];
  const models = value?.models.filter((model) => "kind" in model) ?? [];
  const wornId = models.find(({ id }) => id === avatar?.model.id)?.id ?? null;

  async function bind(modelId: string | null): Promise<void> {
    act.error.value = undefined;
    await submit("PUT", `${pathOf(session)}/avatar`, { modelId });
    reload();
  }
  const upload = async (file: File) =>
    bind((await submit<DrawnModel>("POST", `avatars?name=${encodeURIComponent(file.name)}`, file)).id);
  const remove = async (id: string) =>
    (await ask(say.confirmRemove(id), say.removeAction)) &&
    change(() => submit("DELETE", `avatars/${encodeURIComponent(id)}`).then(reload), `model ${id}`);
  const isUpload = (id: string) =>
    models.some((model) => model.id === id && model.file.startsWith("uploads/"));
  const row = (id: string | null, name: string, about: string, isBroken = false) => (
    <li key={id}>
      <div>
        <strong dir="auto">{name}</strong>
        <p class="faint">{about}</p>
        <Problem error={errorAt(`model ${id}`)} />
      </div>
      <button
        type="button"
        class="chip"
        disabled={id === wornId || isBroken}
        onClick={() => change(() => bind(id), `model ${id}`)}
      >
        {id === wornId ? worn : wear}
      </button>
      {id && isUpload(id) && <IconButton icon="erase" label={say.remove(id)} onClick={() => remove(id)} />}
    </li>
  );
  const cues = [
    ...(avatar?.repertoire?.emotions ?? []).map((emotion) => ({ name: emotion, cue: { emotion } })),
    ...(avatar?.repertoire?.gestures ?? []).map((gesture) => ({
      name: gesture,
      cue: { emotion: "normal", gesture },
    })),
  ];
  return (
    <Block title={say.avatar} error={error ?? act.error.value}>
      <div class="audition fitting">
        <LiveFigure act={act} character={character} avatar={avatar} />
        {cues.length > 0 && (
          <div>
            <p class="faint">{say.tryCues}</p>
            <p class="marks">
              {cues.map(({ name, cue }) => (
                <button
                  key={JSON.stringify(cue)}
                  type="button"
                  class="chip"
                  onClick={() => {
                    act.cue.value = { ...cue };
                  }}
                >
                  {emotions[name as keyof typeof emotions] ?? name.replaceAll("_", " ")}
                </button>
              ))}
            </p>
          </div>
        )}
      </div>
      <ul class="entries items">
        {row(null, say.own, say.aboutOwn)}
        {models.map(({ id, kind, expressions, motions, problems }) =>
          row(
            id,
            id,
            `${say.kinds[kind]} · ${problems.join(" ") || moves(expressions.length, motions.length)}`,
            problems.length > 0,
          ),
        )}
      </ul>
      <FileDrop
        title={say.drop}
        about={say.formats}
        onFiles={([file]) => file && change(() => upload(file))}
      />
      {busy && <progress aria-label={say.avatar} />}
    </Block>
  );
}

function Links({ session }: { session: Session }) {
  const path = `${pathOf(session)}/stages`;
  const { value, error, change } = useAnswer<{ stages: StagePass[] }>(path);
  const rooms = useAnswer<{ rooms: Room[] }>(`${pathOf(session)}/rooms`).value?.rooms ?? [];
  const [made, setMade] = useState<StagePass & { token: string }>();
  const say = words.value;
  const link =
    made &&
    value?.stages.some(({ id }) => id === made.id) &&
    new URL(`stage.html#token=${made.token}`, document.baseURI).href;
  function create(event: Event): void {
    const { room } = submitted(event);
    void change(async () => setMade(await submit<StagePass & { token: string }>("POST", path, { room })));
  }
  const revoke = async ({ id, room }: StagePass) =>
    (await ask(say.confirmRevoke(room), say.revokeAction)) && change(() => submit("DELETE", `${path}/${id}`));
  const skip = ({ room }: StagePass) => change(() => submit("POST", `${pathOf(session, room)}/interrupt`));
  return (
    <Block title={say.links} about={say.aboutLinks} error={error}>
      <form class="line-form" onSubmit={create}>
        <input
          name="room"
          list="staged-rooms"
          required
          autocomplete="off"
          aria-label={say.room}
          placeholder={say.room}
        />
        <datalist id="staged-rooms">
          {rooms.map(({ id }) => (
            <option key={id} value={id} />
          ))}
        </datalist>
        <button type="submit" class="button">
          {say.create}
        </button>
      </form>
      {link && (
        <>
          <Labelled label={say.link}>
            <input readOnly value={link} onFocus={({ currentTarget }) => currentTarget.select()} />
          </Labelled>
          <p class="faint">
            {say.shownOnce}{" "}
            <a class="stage-link" href={link} target="_blank" rel="noreferrer">
              {say.open}
            </a>
          </p>
        </>
      )}
      <Items of={value?.stages} empty={say.noLinks}>
        {(pass) => (
          <li key={pass.id}>
            <div>
              <strong dir="auto">{pass.room}</strong>
              <p class="faint">{new Date(pass.createdAt).toLocaleString(language.value)}</p>
            </div>
            <button type="button" class="chip" aria-label={say.skipIn(pass.room)} onClick={() => skip(pass)}>
              {say.skip}
            </button>
            <IconButton icon="erase" label={say.revoke(pass.room)} onClick={() => revoke(pass)} />
          </li>
        )}
      </Items>
    </Block>
  );
}

export const StagePanel = ({ session }: { session: Session }) => (
  <Sheet title={words.value.title} about={words.value.about(session.character.name)}>
    <Links session={session} />
    <Wardrobe session={session} />
  </Sheet>
);
