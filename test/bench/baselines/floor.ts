// The floor: what any program compiled by Bun takes to start and end.
export {};
