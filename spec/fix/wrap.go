package fix

// AppendBuilt is Build for a caller that has a buffer.
func AppendBuilt(dst, beginString, body []byte) []byte {
	dst, at := begin(dst, beginString)
	return at.finish(append(dst, body...))
}
