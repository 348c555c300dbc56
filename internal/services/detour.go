package services

import (
	"io"
	"net"
	"sync"
)

// Detour is a TCP proxy in front of each member of a cluster. When cut it is a network that drops packets: nothing
// closes, and what was sent meanwhile arrives late, once it is mended.
type Detour struct {
	addresses []string
	listeners []net.Listener

	mu     sync.Mutex
	mended chan struct{} // nil unless it is cut
}

// open listens on a new port for each target.
func (d *Detour) open(targets []string) error {
	for _, target := range targets {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		d.listeners, d.addresses = append(d.listeners, listener), append(d.addresses, listener.Addr().String())
		go func() {
			for {
				client, err := listener.Accept()
				if err != nil {
					return
				}
				go d.carry(client, target)
			}
		}()
	}
	return nil
}

// Cut holds every byte, both ways.
func (d *Detour) Cut() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.mended == nil {
		d.mended = make(chan struct{})
	}
}

// Mend undoes Cut.
func (d *Detour) Mend() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.mended != nil {
		close(d.mended)
		d.mended = nil
	}
}

// close leaves the connections to end with the members.
func (d *Detour) close() {
	for _, listener := range d.listeners {
		_ = listener.Close()
	}
	d.Mend()
}

func (d *Detour) carry(client net.Conn, target string) {
	server, err := net.Dial("tcp", target)
	if err != nil {
		_ = client.Close()
		return
	}
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(held{d, to}, from) // either side's end is passed on to the other
		_ = to.Close()
	}
	go pump(server, client)
	pump(client, server)
}

// held is a writer that waits while its detour is cut.
type held struct {
	detour *Detour
	to     io.Writer
}

func (h held) Write(data []byte) (int, error) {
	h.detour.mu.Lock()
	mended := h.detour.mended
	h.detour.mu.Unlock()
	if mended != nil {
		<-mended
	}
	return h.to.Write(data)
}
