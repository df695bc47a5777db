import { setDefaultTimeout } from "bun:test";

import { build } from "../../build";

setDefaultTimeout(120_000);
process.env.KEEPSAKE_TEST_BINARY ??= await build();
