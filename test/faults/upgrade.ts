// Upgrades the store as a later release would, with the real runner and one more migration.
import { resolvePaths } from "../../src/base/paths";
import { backUp } from "../../src/store/backups";
import { openSqlite } from "../../src/store/database";
import { migrate, MIGRATIONS } from "../../src/store/migrate";

const NEXT = `
  ALTER TABLE turns ADD COLUMN length INTEGER;
  UPDATE turns SET length = length(text);
  CREATE INDEX turns_by_length ON turns (length);`;

const paths = resolvePaths();
using db = openSqlite(paths, paths.database, 1000);
migrate(db, () => backUp(db, paths, "before-upgrade"), [...MIGRATIONS, NEXT]);
