// A code editor that hears its keys in a hidden textarea. window.state.text is its own model of the text.
import ace from "ace-builds";

const root = document.getElementById("root");
root.style.height = "300px";
const editor = ace.edit(root, { value: "function greet() {\n  return 'hello';\n}" });

window.state = {
  get text() {
    return editor.getValue();
  },
};
