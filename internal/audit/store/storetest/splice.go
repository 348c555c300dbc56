package storetest

import "slices"

// Splice returns a copy of data with up to cut bytes replaced, at a place that wraps round. It is a fuzzer's damage.
func Splice(data []byte, at uint16, cut uint8, with []byte) []byte {
	from := int(at) % len(data)
	return slices.Concat(data[:from], with, data[min(from+int(cut), len(data)):])
}
