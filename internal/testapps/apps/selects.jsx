// A single and a multiple select from each of five libraries. window.state[LIBRARY]() gives what the library believes of its two.
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import { ElOption, ElSelect } from "element-plus";
import "element-plus/dist/index.css";
import { createRef } from "react";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";
import { createApp, h, ref } from "vue";

const fruits = ["Apple", "Cherry", "Grape", "Grapefruit", "Plum"];
const root = document.getElementById("root");

function add(html) {
  const holder = document.createElement("div");
  // Each lies above the later ones, so that its list is not covered.
  holder.style.cssText = `width: 400px; margin: 4px; position: relative; z-index: ${100 - root.childElementCount}`;
  holder.innerHTML = html;
  root.append(holder);
  return holder.firstElementChild;
}

function addNativeSelect(id, multiple) {
  return add(`<select id="${id}" ${multiple ? "multiple" : ""}>${fruits.map((fruit) => `<option ${fruit === "Apple" ? "selected" : ""}>${fruit}`).join("")}</select>`);
}

/** Each draws a select that starts at Apple, and returns the function that reads it. */
const libraries = {
  "react-select"(id, multiple) {
    const options = fruits.map((fruit) => ({ value: fruit, label: fruit }));
    const select = createRef();
    createRoot(add("<div>")).render(<ReactSelect id={id} ref={select} isMulti={multiple} options={options} defaultValue={options[0]} />);
    return () => select.current.getValue().map((option) => option.value);
  },
  choices(id, multiple) {
    const choices = new Choices(addNativeSelect(id, multiple), { removeItemButton: multiple });
    return () => choices.getValue(true);
  },
  "tom-select"(id, multiple) {
    const select = new TomSelect(addNativeSelect(id, multiple));
    return () => select.items;
  },
  shoelace(id, multiple) {
    const options = fruits.map((fruit) => `<sl-option value="${fruit}">${fruit}</sl-option>`).join("");
    const select = add(`<sl-select id="${id}" value="Apple" ${multiple ? "multiple" : ""}>${options}</sl-select>`);
    return () => select.value;
  },
  "element-plus"(id, multiple) {
    const value = ref(multiple ? ["Apple"] : "Apple");
    const options = () => fruits.map((fruit) => h(ElOption, { value: fruit }));
    createApp(() => h(ElSelect, { id, multiple, modelValue: value.value, "onUpdate:modelValue": (next) => (value.value = next) }, options)).mount(add("<div>"));
    return () => value.value;
  },
};

window.state = {};
for (const [name, draw] of Object.entries(libraries)) {
  const [one, many] = [draw(`${name}-one`, false), draw(`${name}-many`, true)];
  window.state[name] = () => [String(one()), many().toSorted()];
}
