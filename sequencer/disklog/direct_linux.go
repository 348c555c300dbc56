package disklog

import (
	"os"

	"golang.org/x/sys/unix"
)

// setDirect says whether a file's writes go past the page cache. Where the file system refuses, they only cost more.
func setDirect(f *os.File, on bool) {
	flags := 0
	if on {
		flags = unix.O_DIRECT
	}
	_, _ = unix.FcntlInt(f.Fd(), unix.F_SETFL, flags)
}
