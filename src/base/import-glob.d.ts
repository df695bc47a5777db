interface ImportMeta {
  /** Bun has it, and its type package does not yet say so. */
  glob<Module>(pattern: string): Record<string, () => Promise<Module>>;
}
