package config

import "strings"

// closest returns the candidate that word is most likely a slip for, or "" if none is near.
func closest(word string, candidates []string) string {
	const longest = 64
	if len(word) > longest {
		return ""
	}
	word = fold(word)
	best, fewest := "", max(1, len(word)/3)+1
	for _, candidate := range candidates {
		if edits := distance(word, fold(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	if best != "" || len(word) < 3 {
		return best
	}
	// tick_size for tick, SenderCompID for comp_id, cert for cert_file.
	for _, candidate := range candidates {
		if strings.Contains(word, fold(candidate)) || strings.HasPrefix(fold(candidate), word) {
			return candidate
		}
	}
	return ""
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			if i == 0 || j == 0 {
				edits[i][j] = i + j
				continue
			}
			change := edits[i-1][j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			edits[i][j] = min(change, edits[i-1][j]+1, edits[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				edits[i][j] = min(edits[i][j], edits[i-2][j-2]+1)
			}
		}
	}
	return edits[len(a)][len(b)]
}
