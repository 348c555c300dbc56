package archive

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// PublicSuffix turns the name of a signing key's file into that of its public half.
const PublicSuffix = ".pub"

// CreateKey writes a new signing key and its public half, in the PEM forms that OpenSSL uses. It overwrites nothing.
func CreateKey(path string) error {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	shared, err := x509.MarshalPKIXPublicKey(public)
	if err != nil {
		return err
	}
	if err := writePEM(path, "PRIVATE KEY", secret, 0o600); err != nil {
		return err
	}
	if err := writePEM(path+PublicSuffix, "PUBLIC KEY", shared, 0o644); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func writePEM(path, kind string, der []byte, mode fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(pem.Encode(f, &pem.Block{Type: kind, Bytes: der}), f.Sync(), f.Close())
}

// ReadKey reads a signing key.
func ReadKey(path string) (ed25519.PrivateKey, error) {
	return readPEM[ed25519.PrivateKey](path, "signing", x509.ParsePKCS8PrivateKey)
}

// ReadPublicKey reads a signing key's public half.
func ReadPublicKey(path string) (ed25519.PublicKey, error) {
	return readPEM[ed25519.PublicKey](path, "public", x509.ParsePKIXPublicKey)
}

func readPEM[Key ed25519.PrivateKey | ed25519.PublicKey](path, kind string, parse func([]byte) (any, error)) (Key, error) {
	const maxKeyFile = 16 << 10
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the %s key: %w", kind, err)
	}
	text, err := io.ReadAll(io.LimitReader(f, maxKeyFile))
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, fmt.Errorf("the %s key: %w", kind, err)
	}
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := parse(block.Bytes)
		if key, ok := parsed.(Key); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 %s key in PEM form: fixvenue audit keygen FILE writes a signing key to FILE, and its public key to FILE%s", path, kind, PublicSuffix)
}
