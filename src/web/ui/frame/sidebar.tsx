import type { VNode } from "preact";

import { Icon, type IconName } from "../parts/icon";
import { address, go, href, hrefWith } from "./router";
import { ALL, type Choice, shortProjectId, useScope } from "./scope";
import { Shared } from "./shared";
import { applyTheme, theme, THEMES } from "./theme";

export const SECTIONS: { name: string; path: string; icon: IconName }[] = [
  { name: "Search", path: "/", icon: "search" },
  { name: "Sessions", path: "/sessions", icon: "sessions" },
  { name: "Memories", path: "/memories", icon: "memories" },
  { name: "Graph", path: "/graph", icon: "graph" },
  { name: "Notes", path: "/notes", icon: "notes" },
  { name: "Activity", path: "/activity", icon: "activity" },
];

export const showsShortcuts: Shared<boolean> = new Shared(false);

export function Sidebar(): VNode {
  const section = `/${address.value.pathname.split("/")[1]}`;
  const chosenTheme = theme.use();
  return (
    <aside class="sidebar">
      <a class="brand" href={href("/")}>
        <img src="/icon.svg" alt="" width="26" height="26" />
        <span>keepsake</span>
      </a>
      <ProjectPicker section={section} />
      <nav aria-label="Views">
        {SECTIONS.map(({ name, path, icon }, at) => (
          <a href={href(path)} aria-current={path === section ? "page" : undefined} data-key={at + 1}>
            <Icon name={icon} />
            <span>{name}</span>
          </a>
        ))}
      </nav>
      <footer>
        <div class="segments" role="group" aria-label="Theme">
          {THEMES.map((each) => (
            <button
              aria-label={`${each} theme`}
              title={`Use the ${each} theme`}
              aria-pressed={each === chosenTheme}
              onClick={() => applyTheme(each)}
            >
              <Icon name={each} />
            </button>
          ))}
        </div>
        <button
          class="button quiet keys-button"
          data-key="?"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts"
          onClick={() => showsShortcuts.set(true)}
        >
          <Icon name="keyboard" />
        </button>
      </footer>
    </aside>
  );
}

function ProjectPicker({ section }: { section: string }): VNode {
  const { choices, project, all, mode } = useScope();
  const labelOf = ({ id, name, root }: Choice): string =>
    choices.some((other) => other.name === name && other.id !== id) ? `${name} (${root})` : name;
  const choose = (id: string): void =>
    // A search is worth repeating elsewhere. A session, memory or note is not there.
    go(section === "/" ? hrefWith({ project: id }) : href(section, { project: id }));
  const state = mode === "on" ? !all && project.state !== "recording" && project.state : mode;
  return (
    <div class="project-picker">
      <select
        aria-label="Project"
        title={all ? undefined : project.root}
        value={all ? ALL : shortProjectId(project.id)}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {choices.map((choice) => (
          <option value={shortProjectId(choice.id)}>{labelOf(choice)}</option>
        ))}
        <option value={ALL}>All projects</option>
      </select>
      {state && (
        <span class="badge" data-tone="warning">
          {state}
        </span>
      )}
    </div>
  );
}
