/** SQL says NULL and 0 or 1 where our types leave a field out or hold a boolean. */
export function fromRow<Value>(row: unknown, booleans: readonly (keyof Value & string)[] = []): Value {
  const value = row as Record<string, unknown>;
  for (const name in value) value[name] ??= undefined;
  for (const name of booleans) value[name] = value[name] === 1;
  return value as Value;
}
