// A rich-text editor. window.state.text is its own model of the text, a line a paragraph.
import { baseKeymap, toggleMark } from "prosemirror-commands";
import { history, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";

const paragraph = (text) => schema.node("paragraph", null, schema.text(text));

const view = new EditorView(document.getElementById("root"), {
  attributes: { role: "textbox", "aria-label": "Article", "aria-multiline": "true" },
  state: EditorState.create({
    doc: schema.node("doc", null, [paragraph("First draft"), paragraph("Second paragraph")]),
    plugins: [history(), keymap({ "Mod-z": undo, "Mod-b": toggleMark(schema.marks.strong) }), keymap(baseKeymap)],
  }),
});

window.state = {
  get text() {
    return view.state.doc.textBetween(0, view.state.doc.content.size, "\n");
  },
};
