import { homedir } from "node:os";
import { join } from "node:path";

/** The PATH, with the places where scripts/install-services.sh puts programs. */
export const TOOLS_PATH = [process.env.PATH, "/usr/sbin", join(homedir(), ".cache/rbk-tools/bin")].join(":");

export const NODE_LTS = join(homedir(), ".cache/rbk-node-lts/bin/node");
