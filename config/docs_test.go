package config

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func reference(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// acceptedKeys asks the loader itself: a stray key at path is answered with the keys that belong there.
func acceptedKeys(path []string) []string {
	text := "{zzzzzz: 1}"
	for _, key := range slices.Backward(path) {
		if name, isList := strings.CutSuffix(key, "[]"); isList {
			key, text = name, "["+text+"]"
		}
		text = "{" + key + ": " + text + "}"
	}
	_, err := Parse("v.yaml", []byte(text))
	offer := regexp.MustCompile(`zzzzzz: unknown key; .* or use (.*)`).FindStringSubmatch(err.Error())
	if offer == nil {
		return nil
	}
	var keys []string
	for _, key := range regexp.MustCompile(`, | or `).Split(offer[1], -1) {
		below := slices.Concat(acceptedKeys(slices.Concat(path, []string{key})), acceptedKeys(slices.Concat(path, []string{key + "[]"})))
		if below == nil {
			below = []string{strings.Join(slices.Concat(path, []string{key}), ".")}
		}
		keys = append(keys, below...)
	}
	return keys
}

func TestReferenceHasExactlyTheAcceptedKeys(t *testing.T) {
	// A row starts with its key, in which {a,b} stands for each of a and b.
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`{]*)(?:{(.*?)})?([^`]*)` \\|").FindAllStringSubmatch(reference(t), -1) {
		for choice := range strings.SplitSeq(row[2], ",") {
			documented = append(documented, row[1]+choice+row[3])
		}
	}
	accepted := acceptedKeys(nil)
	slices.Sort(accepted)
	slices.Sort(documented)
	same(t, documented, accepted)
}

func TestReferenceExamplesLoad(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(reference(t), -1)
	if len(examples) == 0 {
		t.Fatal("found no examples")
	}
	for _, example := range examples {
		if _, err := LoadWithoutSecrets(writeFile(t, t.TempDir(), "example.yaml", complete(example[1]))); err != nil {
			t.Errorf("%s\n%v", example[1], err)
		}
	}
}
