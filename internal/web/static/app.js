// Live forms and keyboard shortcuts. Every page works without this file.
"use strict";

document.documentElement.classList.add("scripted");

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// load sends a form in the background, and calls back with the page that answers it, if one does.
function load(form, fields, done) {
  const get = form.method === "get";
  const url = form.getAttribute("action") + (get && fields.size ? "?" + fields : "");
  const request = new XMLHttpRequest();
  request.open(form.method, url);
  request.responseType = "document";
  request.onloadend = () => done(request.response, url);
  request.send(get ? null : fields);
  return request;
}

// A form with data-live is sent as it is typed in, and the elements which that names are swapped for the answer's.
const pending = new WeakMap();

function refresh(form) {
  const fields = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  const request = load(form, fields, (page, url) => {
    if (pending.get(form)?.request !== request) return;
    if (page?.querySelector(".door")) return form.submit(); // the sign-in page keeps what was typed, and leads back here
    const targets = form.dataset.live.split(" ").flatMap((id) => document.getElementById(id) ?? []);
    for (const target of targets) {
      const answer = page?.getElementById(target.id) ?? page?.getElementById("problem")?.cloneNode(true);
      target.replaceChildren(...(answer?.childNodes ?? ["Tacit did not answer. Check that it is running, then reload."]));
    }
    const beside = targets.find((target) => target.parentNode.contains(document.activeElement)) ?? targets[0];
    document.getElementById("announcer").textContent = (beside.querySelector("[data-announce]") ?? beside).textContent;
    countSelected();
    if (form.method !== "get") return;
    history.replaceState(null, "", url);
    // These lead back to this address, which has just changed.
    for (const old of all("[data-here]")) old.replaceWith(page?.getElementById(old.id) ?? old);
  });
  pending.set(form, { request });
}

function refreshSoon(form) {
  const earlier = pending.get(form);
  pending.set(form, { timer: setTimeout(refresh, 120, form) });
  clearTimeout(earlier?.timer);
  earlier?.request?.abort();
}

function countSelected() {
  const boxes = all("[data-select]");
  const chosen = boxes.filter((box) => box.checked).length;
  for (const button of all("[data-bulk]")) button.disabled = chosen === 0;
  for (const label of all("[data-selected]")) label.textContent = chosen ? `${chosen} selected` : "Select all";
  for (const box of all("[data-select-all]")) {
    box.checked = chosen > 0 && chosen === boxes.length;
    box.indeterminate = chosen > 0 && !box.checked;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.dataset.live) refreshSoon(target.form);
  if (target.id === "shortcuts-on") localStorage.setItem("shortcuts", target.checked ? "on" : "off");
  if (target.matches("[data-select-all]")) for (const box of all("[data-select]")) box.checked = target.checked;
  countSelected();
});

// The theme changes in place, so that nothing typed on the page is lost.
function switchTheme(form) {
  load(form, new URLSearchParams({ next: "/login" }), (page) => {
    if (!page) return;
    const theme = page.documentElement.dataset.theme;
    document.documentElement.dataset.theme = theme ?? "";
    document.querySelector("#theme span").textContent = `Theme: ${theme ?? "system"}`;
  });
}

// A second press while the page is loading would send the same change again.
let sending = false;
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  if (form.getAttribute("id") === "theme") {
    event.preventDefault();
    return switchTheme(form);
  }
  const question = event.submitter?.dataset.confirm;
  if (sending || (question && !confirm(question))) return event.preventDefault();
  sending = true;
  setTimeout(() => (sending = false), 2000);
});

// The second click of a slow double click lands on the next page, where another item's button has taken the place.
function isSecondClick({ detail, screenX, screenY }) {
  const slowest = 1000; // ms
  const slip = 8; // pixels
  if (detail === 0) return false; // by a key
  const first = JSON.parse(sessionStorage.getItem("click"));
  if (first && Date.now() - first.at < slowest && Math.hypot(screenX - first.x, screenY - first.y) < slip) return true;
  sessionStorage.setItem("click", JSON.stringify({ at: Date.now(), x: screenX, y: screenY }));
  return false;
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest("main form[method=post] button") && isSecondClick(event)) event.preventDefault();
  if (target.closest("[data-legend]")) document.getElementById("legend").showModal();
  for (const menu of all(".switcher[open]")) menu.open = menu.contains(target);
});

window.addEventListener("pageshow", () => {
  sending = false;
  countSelected();
  const choice = document.getElementById("shortcuts-on");
  if (choice) choice.checked = localStorage.getItem("shortcuts") !== "off";
});

// The item that keys act on is the one with the focus, or else the open draft.
const currentItem = () =>
  document.activeElement.closest("[data-item]") ?? document.querySelector("[data-item]:has(> details[name][open])");

function move(step) {
  const items = all("[data-item]");
  const item = items[Math.max(0, Math.min(items.length - 1, items.indexOf(currentItem()) + step))];
  if (!item) return;
  const draft = item.querySelector("details[name]");
  if (draft) draft.open = true;
  (item.querySelector("[data-focus]") ?? item.querySelector("a")).focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

// press works the control that carries the key: the current item's, or else the page's.
function press(key) {
  const item = currentItem();
  const control = all("[data-key]").find((c) => c.dataset.key === key && [item, null].includes(c.closest("[data-item]")));
  if (!control) return false;
  if (control.matches("input[type=search]")) control.select();
  if (control.matches("input[type=search], summary")) control.focus();
  control.click();
  return true;
}

function whileTyping(event) {
  const field = event.target;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form?.requestSubmit(field.form.querySelector(".primary"));
  } else if (event.key === "ArrowDown" && field.type === "search") {
    move(1);
  } else if (event.key === "Escape") {
    field.blur();
  } else {
    return;
  }
  event.preventDefault();
}

let prefix = "";
document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.key === "Shift") return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) return whileTyping(event);
  if (event.key === "Escape") for (const menu of all(".switcher[open]")) menu.open = false;
  const chord = event.metaKey || (event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"));
  if (chord || localStorage.getItem("shortcuts") === "off") return;
  const legend = document.querySelector("dialog[open]");
  if (legend) return event.key === "?" && legend.close();

  const key = prefix + event.key;
  prefix = key === "g" ? "g " : "";
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (event.repeat || !press(key)) return;
  event.preventDefault();
});
