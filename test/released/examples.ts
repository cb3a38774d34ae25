// Every workflow and policy that the README and the docs of 1.0.0 showed, byte for byte. Never edit those files.
import { readFileSync } from "node:fs";

export const released = (name) => readFileSync(`test/released/1.0.0/${name}.yml`, "utf8");
