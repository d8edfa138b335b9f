// A code editor that hears its keys in a hidden textarea. window.state.text is its own model of the text.
import CodeMirror from "codemirror5";
import "codemirror5/lib/codemirror.css";

const editor = CodeMirror(document.getElementById("root"), { value: "function greet() {\n  return 'hello';\n}", lineNumbers: true });

window.state = {
  get text() {
    return editor.getValue();
  },
};
