package book

import (
	"cmp"

	"github.com/emirpasic/gods/trees/redblacktree"

	"fixvenue/book/internal/store"
)

// agenda holds orders that wait for a rising value to reach theirs. Finding that none is due takes one comparison,
// however many wait. The zero value is empty.
type agenda struct {
	tree  *redblacktree.Tree // of store.Ref by turn
	first turn
	ref   store.Ref // whose turn is first; zero if there is none
}

// turn is an order's place in an agenda.
type turn struct {
	at  int64
	tie uint64 // unique in the agenda
}

func compareTurns(a, b any) int {
	x, y := a.(turn), b.(turn)
	return cmp.Or(cmp.Compare(x.at, y.at), cmp.Compare(x.tie, y.tie))
}

// due reports whether the first order's turn has come.
func (a *agenda) due(now int64) bool { return a.ref != 0 && a.first.at <= now }

func (a *agenda) add(t turn, ref store.Ref) {
	if a.tree == nil {
		a.tree = redblacktree.NewWith(compareTurns)
	}
	a.tree.Put(t, ref)
	a.findFirst()
}

func (a *agenda) remove(t turn) {
	a.tree.Remove(t)
	a.findFirst()
}

func (a *agenda) all() (refs []store.Ref) {
	if a.tree != nil {
		for _, ref := range a.tree.Values() {
			refs = append(refs, ref.(store.Ref))
		}
	}
	return refs
}

func (a *agenda) findFirst() {
	a.ref = 0
	if node := a.tree.Left(); node != nil {
		a.first, a.ref = node.Key.(turn), node.Value.(store.Ref)
	}
}
