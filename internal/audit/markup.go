package audit

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// el makes an element from "tag.class.class" and its content: attributes, nodes, lists of nodes, and anything else as text.
// Templates are avoided because executing one keeps the linker from dropping 3 MB of unused methods.
func el(name string, content ...any) *html.Node {
	tag, classes, hasClasses := strings.Cut(name, ".")
	node := &html.Node{Type: html.ElementNode, Data: tag}
	if hasClasses {
		node.Attr = append(node.Attr, attr("class", strings.ReplaceAll(classes, ".", " ")))
	}
	for _, item := range content {
		switch item := item.(type) {
		case html.Attribute:
			node.Attr = append(node.Attr, item)
		case *html.Node:
			node.AppendChild(item)
		case []*html.Node:
			for _, child := range item {
				node.AppendChild(child)
			}
		default:
			node.AppendChild(&html.Node{Type: html.TextNode, Data: fmt.Sprint(item)})
		}
	}
	return node
}

func attr(name, value string) html.Attribute { return html.Attribute{Key: name, Val: value} }

func style(format string, args ...any) html.Attribute {
	return attr("style", fmt.Sprintf(format, args...))
}
