package record

import "fixvenue/book"

// NextSection removes the first item, and overwrites s with it.
func (items *Items) NextSection(s *Section) error {
	item, err := items.Next()
	if err != nil {
		return err
	}
	return DecodeSection(item, s)
}

// NextEvent removes the first item, and overwrites ev with it.
func (items *Items) NextEvent(ev *book.Event) error {
	item, err := items.Next()
	if err != nil {
		return err
	}
	return DecodeEvent(item, ev)
}
