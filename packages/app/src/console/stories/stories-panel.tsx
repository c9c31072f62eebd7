import { useState } from "preact/hooks";
import { characterPath, saveAs, submit } from "../api/paths.ts";
import { read } from "../api/request.ts";
import type { Session } from "../api/session.ts";
import { FileDrop, Items, LineForm, Mark } from "../backstage/parts.tsx";
import { ask } from "../ui/ask.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Problem } from "../ui/problem.tsx";
import { Block, Sheet, submitted } from "../ui/sheet.tsx";
import { useReading, useTask } from "../ui/use-task.ts";
import { MOST_NAME, NameFields, namesIn, Summary } from "./parts.tsx";
import { newStoryId, openStoryOf, resume, type Story, storyPath, titleOf } from "./stories.ts";
import { words } from "./words.ts";

const PAGE = 50;

/** The newest stories, read a page at a time. */
async function readStories(characterId: string, pages: number): Promise<Story[]> {
  const all: Story[] = [];
  for (let page = 0; page < pages && all.length === page * PAGE; page++) {
    const after = all.at(-1)?.id;
    const query = new URLSearchParams({ limit: String(PAGE), ...(after && { after }) });
    all.push(...(await read<{ stories: Story[] }>(`${characterPath(characterId)}/stories?${query}`)).stories);
  }
  return all;
}

function Row({ characterId, story, onChange }: { characterId: string; story: Story; onChange(): void }) {
  const [isRenaming, setRenaming] = useState(false);
  const { error, run } = useTask();
  const { stories: strings, details, remove } = words.value;
  const [title, path] = [titleOf(story), storyPath(characterId, story.id)];
  const rename = (name: string) =>
    run(async () => {
      await submit("PATCH", path, { name });
      setRenaming(false);
      onChange();
    });
  async function erase(): Promise<void> {
    if (await ask(strings.confirmRemove(title))) await run(() => submit("DELETE", path).then(onChange));
  }
  return (
    <li>
      <div>
        {isRenaming ? (
          <LineForm
            label={strings.rename(title)}
            action={details.save}
            initial={story.name}
            onSubmit={rename}
            onCancel={() => setRenaming(false)}
          />
        ) : (
          <Summary title={title} of={story} onOpen={() => resume(characterId, story)}>
            {story.branchOf && <Mark>{strings.branch}</Mark>}
            {story.id === openStoryOf(characterId).value && <Mark tone="good">{strings.current}</Mark>}
          </Summary>
        )}
        <Problem error={error} />
      </div>
      {!isRenaming && (
        <IconButton icon="pencil" label={strings.rename(title)} onClick={() => setRenaming(true)} />
      )}
      <IconButton
        icon="download"
        label={strings.export(title)}
        onClick={() => run(() => saveAs(`${path}/chat`, `${title}.jsonl`))}
      />
      <IconButton icon="erase" label={remove(title)} onClick={erase} />
    </li>
  );
}

type Begun = Story & { readonly warnings?: readonly string[] };

function Begin({ characterId, player }: { characterId: string; player: Story["player"] }) {
  const { busy, error, run } = useTask();
  const [warned, setWarned] = useState<Begun>();
  const strings = words.value.stories;
  const begin = (route: string, given: object) =>
    run(async () => {
      const begun = await submit<Begun>("POST", storyPath(characterId, newStoryId()) + route, given);
      return begun.warnings?.length ? setWarned(begun) : resume(characterId, begun);
    });
  function importChat([file]: File[]): void {
    const name = file?.name
      .replace(/\.jsonl?$/i, "")
      .slice(0, MOST_NAME)
      .toWellFormed();
    if (file && !busy) void begin(`/chat?${new URLSearchParams(name ? { name } : {})}`, file);
  }
  return (
    <Block title={strings.begin} error={error}>
      <form class="stack" onSubmit={(event) => begin("", namesIn(submitted(event)))}>
        <NameFields player={player} />
        <div class="buttons">
          <button type="submit" class="button primary" disabled={busy}>
            {strings.start}
          </button>
        </div>
      </form>
      <FileDrop title={strings.import} about={strings.formats} onFiles={importChat} />
      {warned && (
        <div class="notice" role="status">
          <p lang="en">{warned.warnings?.join(" ")}</p>
          <button type="button" class="button" onClick={() => resume(characterId, warned)}>
            {words.value.open(titleOf(warned))}
          </button>
        </div>
      )}
    </Block>
  );
}

export function StoriesPanel({ session: { character, me } }: { session: Session }) {
  const { id, name, persona } = character;
  const [pages, setPages] = useState(1);
  const { value: stories, error, refresh } = useReading(() => readStories(id, pages), [id, pages]);
  const strings = words.value.stories;
  if (!persona.roleplay)
    return (
      <Sheet title={strings.title}>
        <p class="nothing">
          {strings.notRoleplay(name)} <a href="#/characters">{strings.characters}</a>
        </p>
      </Sheet>
    );
  return (
    <Sheet title={strings.title} about={strings.about(name)} error={error}>
      <Block title={strings.yours}>
        <Items of={stories} empty={strings.none}>
          {(story) => <Row key={story.id} characterId={id} story={story} onChange={refresh} />}
        </Items>
        {stories?.length === pages * PAGE && (
          <button type="button" class="button" onClick={() => setPages(pages + 1)}>
            {words.value.more}
          </button>
        )}
      </Block>
      {/* People tend to play the same part again. */}
      {stories && <Begin characterId={id} player={stories[0]?.player ?? me} />}
    </Sheet>
  );
}
