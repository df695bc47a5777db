import { Shared } from "./shared";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const STORAGE_KEY = "keepsake-theme";

export const theme: Shared<Theme> = new Shared(
  THEMES.find((each) => each === localStorage.getItem(STORAGE_KEY)) ?? "system",
);

export function applyTheme(chosen: Theme = theme.value): void {
  document.documentElement.dataset.theme = chosen;
  localStorage.setItem(STORAGE_KEY, chosen);
  theme.set(chosen);
}
