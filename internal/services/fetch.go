package services

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"fixvenue/internal/child"
)

//go:embed pom.xml
var kafkaPOM []byte

// ErrToolMissing means that Kafka cannot run on this machine as it is.
var ErrToolMissing = errors.New("a local Kafka needs Java 17 or later, and Maven to fetch it once (Debian: apt install default-jre-headless maven)")

// KafkaVersion is the release of Apache Kafka that is run.
func KafkaVersion() string {
	return string(regexp.MustCompile(`kafka_2\.13</artifactId>\s*<version>([^<]+)`).FindSubmatch(kafkaPOM)[1])
}

// ClassPath has Maven fetch what a POM depends on, unless every jar of an earlier run is still there.
func ClassPath(ctx context.Context, name string, pom []byte) (string, error) {
	if err := need("java"); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding a folder for the class path of %s: %w", name, err)
	}
	dir := filepath.Join(cache, "fixvenue", fmt.Sprintf("%s-%.6x", strings.ToLower(name), sha256.Sum256(pom)))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	pomFile, listFile := filepath.Join(dir, "pom.xml"), filepath.Join(dir, "classpath")
	if classPath := readClassPath(listFile); classPath != "" {
		return classPath, nil
	}
	if err := errors.Join(need("mvn"), os.WriteFile(pomFile, pom, 0o600)); err != nil {
		return "", err
	}
	args := []string{"mvn", "-q", "-B", "-f", pomFile, "dependency:build-classpath", "-Dmdep.outputFile=" + listFile}
	err = child.Command{Name: "Maven, fetching " + name, Args: args, Dir: dir}.Run(ctx)
	return readClassPath(listFile), err
}

func need(program string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("%s is not on PATH: %w", program, ErrToolMissing)
	}
	return nil
}

func readClassPath(listFile string) string {
	list, _ := os.ReadFile(listFile) // without it, the path is empty
	classPath := string(bytes.TrimSpace(list))
	if slices.ContainsFunc(filepath.SplitList(classPath), missing) {
		return ""
	}
	return classPath
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// FetchKafka does the part of Start that needs the network, for a caller that is about to lose it.
func FetchKafka(ctx context.Context) error {
	_, err := ClassPath(ctx, "Kafka", kafkaPOM)
	return err
}
