package child

import (
	"errors"
	"fmt"
)

// Ports holds ports on 127.0.0.1 for children to listen on, however often they restart. The zero value holds none.
type Ports struct {
	release []func() error
}

// Reserve returns n new addresses.
func (p *Ports) Reserve(n int) ([]string, error) {
	addresses := make([]string, n)
	for i := range addresses {
		port, release, err := reservePort()
		if err != nil {
			return nil, fmt.Errorf("finding a free port: %w", err)
		}
		addresses[i], p.release = fmt.Sprintf("127.0.0.1:%d", port), append(p.release, release)
	}
	return addresses, nil
}

// Release gives them all up.
func (p *Ports) Release() (err error) {
	for _, release := range p.release {
		err = errors.Join(err, release())
	}
	p.release = nil
	return err
}
