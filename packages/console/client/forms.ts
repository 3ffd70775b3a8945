// Posts forms with the token, which is what lets a request act.
import { token } from "./address.js";
import { refresh, showNotice } from "./page.js";

interface Reply {
  go?: string;
  said?: string;
  html?: string;
  atFields?: Record<string, string>;
  ok?: boolean;
  /** Why there is no reply, as text. */
  lost?: string;
}

const NO_ANSWER = "The server did not answer, so this may not have been done.";

/** A password field drops line breaks, which a pasted key needs. */
const pasted = new WeakMap<Element, string>();

async function post(form: HTMLFormElement, submitter: HTMLElement | null): Promise<Reply> {
  const body = new URLSearchParams([...new FormData(form, submitter)] as string[][]);
  for (const field of form.querySelectorAll<HTMLInputElement>("[type=password]")) {
    const whole = pasted.get(field);
    if (whole?.replace(/[\r\n]/g, "") === field.value) body.set(field.name, whole);
  }
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(form.getAttribute("action") as string, { method: "POST", headers, body });
  if (response.status === 401 || response.status === 403) return { lost: await response.text() };
  return { ...(await response.json()), ok: response.ok };
}

function mark(field: Element, fault: string | undefined): void {
  const place = field.closest(".field")?.querySelector(".fault");
  if (!place) return;
  place.textContent = fault ?? "";
  field.ariaInvalid = fault === undefined ? null : "true";
}

/** A form is busy until its reply has come, and if it has done its work, until the page shows that. */
async function submit(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
  const area = form.querySelector(".reply") as HTMLElement;
  form.ariaBusy = "true";
  const { go, said, html, atFields, ok, lost } = await post(form, submitter).catch((): Reply => ({ lost: NO_ANSWER }));
  if (go || said) form.reset();
  if (go) {
    addEventListener("pagehide", () => form.removeAttribute("aria-busy"), { once: true });
    return location.assign(go);
  }
  if (lost) area.textContent = lost;
  else area.innerHTML = html ?? "";
  for (const field of form.querySelectorAll("[name]")) mark(field, atFields?.[field.getAttribute("name") as string]);
  const faulty = form.querySelector<HTMLElement>("[aria-invalid]");
  if (said) {
    showNotice(said);
    await refresh();
  } else if (faulty) {
    faulty.focus({ preventScroll: true });
    faulty.scrollIntoView({ block: "center" });
  } else area.scrollIntoView({ block: ok ? "start" : "nearest" });
  form.ariaBusy = null;
  if (ok) return;
  await refresh();
  // The form may have gone with its question.
  if (!area.isConnected) showNotice(area.textContent ?? "");
}

export function postForms(): void {
  document.addEventListener("submit", (event) => {
    const form = event.target as HTMLFormElement;
    if (form.getAttribute("method") !== "post") return;
    event.preventDefault();
    if (!form.ariaBusy) void submit(form, event.submitter);
  });
  // A dry run shows what the values of that moment would do.
  document.addEventListener("input", ({ target }) => {
    mark(target as Element, undefined);
    if ((target as Element).closest("#inputs")) document.getElementById("plan")?.remove();
  });
  // The second half of a double click could land on the next question's button.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && (event.target as Element).closest("button")) event.preventDefault();
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text") ?? "";
    if (!(target instanceof HTMLInputElement && target.type === "password" && /\n./.test(text))) return;
    pasted.set(target, text);
    // Browsers differ in what they put for a line break.
    setTimeout(() => {
      target.value = text;
    });
  });
}
