// The text diff is heavy, so these commands are a part of their own.
export { approve, promote, restore } from "../versions/decide.js";
export { digest, list, propose, reject, revoke, show } from "../versions/manage.js";
