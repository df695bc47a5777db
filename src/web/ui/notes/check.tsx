import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

import { counted } from "../../../base/wording";
import { MEMORY_INDEX } from "../../../markdown/memory-index";
import type { Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { href } from "../frame/router";
import { Figures } from "../parts/figures";
import { Await, Empty } from "../parts/states";
import { formatNumber } from "../parts/text";
import { NoNotes, NotesPage } from "./list";

type Folder = Reply<"GET /notes/check">["folders"][number];

interface Finding {
  title: string;
  advice: string;
  items: ComponentChildren[];
}

const FIRST_ITEMS = 8;
const MORE_ITEMS = 100;

export function NotesCheck(): VNode {
  const check = useLoad("GET /notes/check", {});
  return (
    <NotesPage>
      <Await loaded={check}>
        {({ folders, mapTokens, skipped }) => (
          <>
            {folders.length === 0 && <NoNotes />}
            {folders.map((folder) => (
              <FolderReport folder={folder} mapTokens={mapTokens} />
            ))}
            <FindingCard
              title="Skipped"
              advice="These are neither mapped nor searched."
              items={skipped.map(({ path, reason }) => `${path}: ${reason}`)}
            />
          </>
        )}
      </Await>
    </NotesPage>
  );
}

function FolderReport({ folder, mapTokens }: { folder: Folder; mapTokens: number }): VNode {
  const { index } = folder;
  const findings = findingsOf(folder);
  const figures = {
    Notes: formatNumber(folder.notes),
    "Tokens in all": formatNumber(folder.tokens),
    "Tokens of the map": formatNumber(mapTokens),
    ...(index?.loadedByClient && {
      [`Lines of ${MEMORY_INDEX} loaded`]: `${index.loadedLines} of ${index.lines}`,
    }),
  };
  return (
    <>
      <p class="hint">{folder.path}</p>
      <Figures figures={figures} />
      {findings.map((finding) => (
        <FindingCard {...finding} />
      ))}
      {findings.every(({ items }) => items.length === 0) && (
        <Empty icon="check" title="Nothing is amiss">
          <p>No dead links, missing files or duplicates were found.</p>
        </Empty>
      )}
    </>
  );
}

function findingsOf({ index, ...folder }: Folder): Finding[] {
  const note = (name: string, line?: number): VNode => (
    <a href={href("/notes/file", { path: `${folder.path}/${name}` })}>{line ? `${name}:${line}` : name}</a>
  );
  return [
    {
      title: `Lines of ${MEMORY_INDEX} that the agent never loads`,
      advice: "Shorten the index.",
      items: index?.unloaded.filter((line) => line.trim()) ?? [],
    },
    {
      title: "Notes that only those lines point to",
      advice: "Only the map tells of them.",
      items: index?.unloadedNotes.map((name) => note(name)) ?? [],
    },
    {
      title: "Notes that nothing points to",
      advice: "Add them to the index, or delete them.",
      items: folder.orphans.map((name) => note(name)),
    },
    {
      title: "Dead links",
      advice: "Correct or remove them.",
      items: folder.deadLinks.map(({ note: name, line, target, wiki }) => (
        <>
          {note(name, line)} <code>{wiki ? `[[${target}]]` : target}</code>
        </>
      )),
    },
    {
      title: "Named files that are gone",
      advice: "The note may be out of date.",
      items: folder.missingFiles.map(({ note: name, line, target, renamedTo }) => (
        <>
          {note(name, line)} <code>{target}</code>
          {renamedTo && (
            <>
              {" "}
              is now <code>{renamedTo}</code>
            </>
          )}
        </>
      )),
    },
    {
      title: "Near-duplicates",
      advice: "One note may do.",
      items: folder.duplicates.map(({ notes, likeness }) => (
        <>
          {note(notes[0]!)} and {note(notes[1]!)}, {Math.round(likeness * 100)}% alike
        </>
      )),
    },
    {
      title: "Front matter that is not valid YAML",
      advice: "It is read line by line.",
      items: folder.invalidFrontMatter.map((name) => note(name)),
    },
  ];
}

function FindingCard({ title, advice, items }: Finding): VNode | null {
  const [shown, setShown] = useState(FIRST_ITEMS);
  if (items.length === 0) return null;
  return (
    <section class="card" aria-label={title}>
      <header class="card-head">
        <span class="badge" data-tone="warning">
          {formatNumber(items.length)}
        </span>
        <strong>{title}</strong>
        <span class="count">{advice}</span>
      </header>
      <ul class="findings padded">
        {items.slice(0, shown).map((item) => (
          <li>{item}</li>
        ))}
        {items.length > shown && (
          <li>
            <button class="text-button" onClick={() => setShown(shown + MORE_ITEMS)}>
              Show {counted(Math.min(MORE_ITEMS, items.length - shown), "more", "more")}
            </button>
          </li>
        )}
      </ul>
    </section>
  );
}
