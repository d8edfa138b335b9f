// A code editor. window.state.text is its own model of the text.
import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({
  doc: "function greet() {\n  return 'hello';\n}",
  extensions: [basicSetup, javascript(), EditorView.contentAttributes.of({ "aria-label": "Code" })],
  parent: document.getElementById("root"),
});

window.state = {
  get text() {
    return view.state.doc.toString();
  },
};
