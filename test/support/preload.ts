import { build } from "../../build";

process.env.KEEPSAKE_TEST_BINARY ??= await build();
