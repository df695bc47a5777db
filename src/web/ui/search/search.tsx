import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Kind } from "../../../base/passage";
import { useLoad, WHILE_TYPING } from "../frame/loading";
import { hrefWith, param, setParams } from "../frame/router";
import { ALL, useScope } from "../frame/scope";
import { type Option, SegmentFilter, SelectFilter, tagOptions } from "../parts/filters";
import { Icon } from "../parts/icon";
import { Page } from "../parts/page";
import { Await, Empty } from "../parts/states";
import { WithCode } from "../parts/text";
import { HitRow } from "./hit";
import { Recent } from "./recent";

const FIRST_HITS = 15;
const MOST_HITS = 50;

const KINDS: Option[] = [
  ["", "Everything"],
  ["sessions", "Sessions"],
  ["notes", "Notes"],
  ["memories", "Memories"],
];
const AGES: Option[] = [
  ["", "Any time"],
  ["1d", "Past day"],
  ["1w", "Past week"],
  ["30d", "Past month"],
  ["1y", "Past year"],
];

export function Search(): VNode {
  const { project, all } = useScope();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current!.focus({ preventScroll: true }), []);
  const query = param("q")?.trim();
  return (
    <Page
      title="Search"
      lead={`Sessions, notes and memories of ${all ? "every project" : project.name}, by words and by meaning.`}
    >
      <label class="search-box">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          aria-label="Search"
          placeholder="What do you want to recall?"
          autocomplete="off"
          spellcheck={false}
          maxLength={2000}
          value={param("q") ?? ""}
          onInput={(event) => setParams({ q: event.currentTarget.value, more: undefined })}
        />
        <kbd>/</kbd>
      </label>
      <Filters />
      {query ? <Results query={query} /> : <Recent />}
    </Page>
  );
}

function Filters(): VNode {
  const tags = useLoad("GET /tags", { all: useScope().all }).data;
  const [picksDates, setPicksDates] = useState(Boolean(param("until") ?? param("since")?.includes("-")));
  function toggleDates(): void {
    setPicksDates(!picksDates);
    setParams({ since: undefined, until: undefined });
  }
  return (
    <div class="filters">
      <SegmentFilter name="in" label="Kind" options={KINDS} />
      {(tags?.length || param("tag")) && ["memories", undefined].includes(param("in")) ? (
        <SelectFilter name="tag" label="Tag" options={tagOptions(tags)} />
      ) : null}
      {picksDates ? (
        [
          ["since", "From"],
          ["until", "To"],
        ].map(([name, label]) => (
          <label class="date-filter">
            {label}
            <input
              type="date"
              value={param(name!) ?? ""}
              onChange={(event) => setParams({ [name!]: event.currentTarget.value })}
            />
          </label>
        ))
      ) : (
        <SelectFilter name="since" label="Date" options={AGES} />
      )}
      <button class="text-button" onClick={toggleDates}>
        {picksDates ? "Clear dates" : "Pick dates"}
      </button>
    </div>
  );
}

function Results({ query }: { query: string }): VNode {
  const { all, choices } = useScope();
  const [kind, since, until] = [param("in") as Kind | undefined, param("since"), param("until")];
  const tag = !kind || kind === "memories" ? param("tag") : undefined;
  const limit = param("more") ? MOST_HITS : FIRST_HITS;
  const found = useLoad(
    "GET /search",
    {
      query,
      typing: !param("q")!.endsWith(" "),
      all,
      limit,
      since,
      until,
      kinds: kind && [kind],
      tags: tag ? [tag] : undefined,
    },
    WHILE_TYPING,
  );
  const everywhere = !all && choices.length > 1 && (
    <a class="button" href={hrefWith({ project: ALL })}>
      Search all projects
    </a>
  );
  return (
    <Await loaded={found}>
      {({ hits, remarks, completed }) => (
        <>
          {completed && (
            <p class="hint">
              Showing “{completed}”. <a href={hrefWith({ q: `${query} ` })}>Search for it as typed</a>
            </p>
          )}
          {hits.length > 0 ? (
            <>
              <div class="rows" role="group" aria-label="Results">
                {hits.map((hit) => (
                  <HitRow key={hit.id} hit={hit} />
                ))}
              </div>
              <div class="actions centred">
                {hits.length === FIRST_HITS && (
                  <button class="button" onClick={() => setParams({ more: 1 })}>
                    Show more
                  </button>
                )}
                {everywhere}
              </div>
            </>
          ) : (
            <Empty icon="search" title="Nothing found">
              <p>Try other words{(kind ?? tag ?? since ?? until) && ", or fewer filters"}.</p>
              {everywhere}
            </Empty>
          )}
          {remarks.map((remark) => (
            <p class="remark">
              <WithCode text={remark} />
            </p>
          ))}
        </>
      )}
    </Await>
  );
}
