import { decode, Task } from "./task.js";

const [list, form, button, status] = ["ul", "form", "button", "[role=status]"].map((selector) =>
  document.querySelector(selector),
);

const socket = new WebSocket(`ws://${location.host}/socket`);
socket.binaryType = "arraybuffer";
socket.onopen = () => show("Connected", true);
socket.onclose = () => show("The server is gone", false);
socket.onmessage = (event) => list.replaceChildren(...decode(event.data).map(itemOf));

form.onsubmit = (event) => {
  event.preventDefault();
  // This is written as version 1, so the server gives its newer field the default.
  socket.send(Task.encode({ id: 0n, title: form.elements.title.value, done: false }));
  form.reset();
};

function show(text, isOpen) {
  status.textContent = text;
  button.disabled = !isOpen;
}

function itemOf(task) {
  const box = element("input", { type: "checkbox", checked: task.done });
  // The copy includes `$unknown`, so the field that this page does not know goes back unchanged.
  box.onchange = () => socket.send(Task.encode({ ...task, done: box.checked }));
  const note = element("small", { textContent: `#${task.id}` });
  return element("li", {}, element("label", {}, box, task.title), note);
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}
