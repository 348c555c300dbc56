package config

import "go.yaml.in/yaml/v3"

// expansion holds the size that each anchored node would have with its aliases written out. Measuring a document
// first lets everything else follow aliases and merge keys freely.
type expansion map[*yaml.Node]int

const maxExpandedSize = 2 * maxFileSize

// firstExcess returns the alias that forms a cycle or takes the document past maxExpandedSize, if there is one.
func (sizes expansion) firstExcess(root *yaml.Node) *yaml.Node {
	total := 0
	var measure func(*yaml.Node) *yaml.Node
	measure = func(node *yaml.Node) *yaml.Node {
		if node.Kind == yaml.AliasNode {
			size, complete := sizes[node.Alias]
			if total += size; !complete || total > maxExpandedSize {
				return node
			}
			return nil
		}
		start := total
		total += 1 + len(node.Value)
		for _, child := range node.Content {
			if alias := measure(child); alias != nil {
				return alias
			}
		}
		if node.Anchor != "" {
			sizes[node] = total - start
		}
		return nil
	}
	return measure(root)
}
