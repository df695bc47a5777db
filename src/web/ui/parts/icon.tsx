import type { VNode } from "preact";

/** Strokes on a grid of 24. */
const PATHS = {
  search: "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l4.5 4.5",
  sessions:
    "M6 4.5h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-7l-4 3.5v-3.5H6a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2M8 9h8M8 12.5h5",
  memories: "M8 4h8a2 2 0 0 1 2 2v14l-6-4-6 4V6a2 2 0 0 1 2-2",
  graph:
    "M3.5 7a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M15.5 8a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M8.5 18a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M8.5 7.2l7 .6M7 9.3l3 6.4M16.5 10l-4 6",
  notes: "M13.5 3.5H7a2 2 0 0 0-2 2v13a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V9zM13.5 3.5V9H19M9 13h6M9 16.5h4",
  activity: "M3 12h4l3-7.5 4 15 3-7.5h4",
  branch:
    "M7 4v11.5M4.5 18a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M14.5 7a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M17 9.5c0 5-3 8-7.5 8.5",
  commit: "M8.5 12a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M3 12h5.5M15.5 12H21",
  command: "M5 7l5 5-5 5M12.5 17.5H19",
  edit: "M4.5 19.5l1-4.5L16 4.5a1.5 1.5 0 0 1 2 0L19.5 6a1.5 1.5 0 0 1 0 2L9 18.5zM14 6.5l3.5 3.5",
  pin: "M8.5 4h7M9.5 4v6L6.5 14.5h11L14.5 10V4M12 14.5V21",
  link: "M10 14l4-4M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  merge: "M6 4v3c0 4 6 4 6 9v4M18 4v3c0 4-6 4-6 9M8.5 17l3.5 3.5 3.5-3.5",
  history: "M4.5 9.5A8 8 0 1 1 4.5 15M4 4.5v5h5M12 8v4.5l3 1.5",
  archive: "M3.5 5h17v4h-17zM5 9v10h14V9M10 13h4",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 13h9l1-13M10.5 11v5.5M13.5 11v5.5",
  useful: "M8 10.5l4-7c2 0 2.5 1.5 2 3.5l-.5 2.5H18a2 2 0 0 1 2 2.5l-1.5 6a2 2 0 0 1-2 1.5H8zM8 10.5H4v9h4",
  useless:
    "M16 13.5l-4 7c-2 0-2.5-1.5-2-3.5l.5-2.5H6A2 2 0 0 1 4 12l1.5-6a2 2 0 0 1 2-1.5H16zM16 13.5h4v-9h-4",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  warning: "M12 4l9 15.5H3zM12 10v4M12 16.8v.2",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  swap: "M7 4L3.5 7.5 7 11M3.5 7.5H18M17 13l3.5 3.5L17 20M20.5 16.5H6",
  lock: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  keyboard: "M3 6.5h18v11H3zM7 10h.1M10.3 10h.1M13.6 10h.1M17 10h.1M8 14h8",
  system: "M3.5 5h17v11h-17zM9 20h6M12 16v4",
  light:
    "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 3v1.5M12 19.5V21M3 12h1.5M19.5 12H21M5.6 5.6l1 1M17.4 17.4l1 1M5.6 18.4l1-1M17.4 6.6l1-1",
  dark: "M20 14A8.2 8.2 0 1 1 10 4a6.8 6.8 0 0 0 10 10",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
