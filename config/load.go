package config

import (
	_ "embed"
	"fmt"
	"io"
	"os"

	"go.yaml.in/yaml/v3"
)

// maxFileSize is far above any real venue's file, and stops a wrong path from filling memory.
const maxFileSize = 16 << 20

// DemoFile is the text of the demo venue, with comments that make it a starting point for a real one.
//
//go:embed demo.yaml
var DemoFile string

// Demo is the venue that runs when there is no file. Each call returns a fresh copy.
func Demo() *Venue {
	venue, err := Parse("demo.yaml", []byte(DemoFile))
	if err != nil {
		panic(err)
	}
	venue.Source = ""
	return venue
}

// Load reads a file, and the passwords and certificates that it names. What is wrong in it comes back as Mistakes.
func Load(path string) (*Venue, error) {
	return (&reader{file: path, secrets: true}).load()
}

// LoadWithoutSecrets is Load for tools that are not the venue. It looks up no variable and opens no other file, so
// passwords from the environment are empty and TLS settings hold no certificates.
func LoadWithoutSecrets(path string) (*Venue, error) {
	return (&reader{file: path}).load()
}

// LoadForCluster is LoadWithoutSecrets, but for those under kafka and etcd. Operators' tools use it.
func LoadForCluster(path string) (*Venue, error) {
	return (&reader{file: path, needed: []string{"kafka.", "etcd."}}).load()
}

// LoadForEngine is LoadForCluster, with the admin port's certificate too.
func LoadForEngine(path string) (*Venue, error) {
	return (&reader{file: path, needed: []string{"kafka.", "etcd.", "admin.tls."}}).load()
}

// Parse is Load for text that is already read. Relative paths start from the folder of name.
func Parse(name string, text []byte) (*Venue, error) {
	return (&reader{file: name, secrets: true}).parse(text)
}

// reader is one pass over one file. It carries on after a mistake, so that a single run reports them all.
type reader struct {
	file     string
	secrets  bool     // whether to resolve variables and certificate files
	needed   []string // the starts of the keys to resolve even so
	mistakes Mistakes
	reported map[finding]bool
}

func (r *reader) load() (*Venue, error) {
	text, err := readFile(r.file)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	return r.parse(text)
}

func (r *reader) parse(text []byte) (*Venue, error) {
	venue, err := readDocument(r, r.document(text), readVenue)
	if err != nil {
		return nil, err
	}
	return venue, nil
}

// readDocument returns what read makes of root, with stand-ins where there are mistakes. A nil root is not read.
func readDocument[T any](r *reader, root *yaml.Node, read func(value) T) (result T, err error) {
	r.reported = map[finding]bool{}
	if root != nil {
		result = read(value{reader: r}.child("", root, root.Line))
	}
	if len(r.mistakes) > 0 {
		err = r.mistakes.sorted()
	}
	return result, err
}

// readFile stops one byte past maxFileSize, which is enough to tell that the file is too large.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxFileSize+1))
}
