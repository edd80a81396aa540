package core

import "romgraft/internal/cpu/m68k"

// watchList holds the breakpoints and the watched pages.
type watchList struct {
	onStep      func()
	breakpoints [Pages]*wordSet
	watched     [2][Pages]bool
	watchesAll  bool
	near        [2]*wordSet       // the offsets, in any page, at which a wanted access can start; nil for all
	nearCounts  [2]map[uint16]int // for each word in near, how many addresses need it
}

// wordSet is a set of the even addresses of a page.
type wordSet [PageSize / 2 / 64]uint64

func (s *wordSet) has(address uint32) bool { return s[uint16(address)>>7]&(1<<(address>>1&63)) != 0 }

// touches reports whether the set has a word of a window. A nil set has every word.
func (s *wordSet) touches(window int) bool {
	const length = len(s) / windowsInPage
	return s == nil || [length]uint64(s[window*length:]) != [length]uint64{}
}

func (s *wordSet) set(address uint32, on bool) {
	word, bit := &s[uint16(address)>>7], uint64(1)<<(address>>1&63)
	*word &^= bit
	if on {
		*word |= bit
	}
}

// SetBreakpoint turns OnExecute on or off for an even address.
func (m *memory) SetBreakpoint(address uint32, on bool) {
	page := int(uint8(address >> 16))
	if m.breakpoints[page] == nil {
		m.breakpoints[page] = new(wordSet)
	}
	m.breakpoints[page].set(address, on)
	m.changes++
	if m.decoded == nil {
		return
	}
	for _, high := range m.decoded.codePages {
		if int(uint8(high)) == page {
			m.chooseKinds(m.decoded.find(uint32(high)<<16 | address&0xFFFE))
		}
	}
}

// Trace makes Run call a function before every instruction. Passing nil ends that.
func (m *memory) Trace(onStep func()) {
	m.onStep = onStep
	m.limit = 0
}

func (m *memory) breaksAt(address uint32) bool {
	set := m.breakpoints[uint8(address>>16)]
	return set != nil && set.has(address)
}

// Watch turns OnAccess on or off for one kind of access to a page.
func (m *memory) Watch(kind Access, page int, on bool) {
	if m.watched[kind][page] != on {
		m.watched[kind][page] = on
		m.openPage(kind, page)
	}
}

// openPage lets the CPU reach as much of a page directly as the watches allow.
func (m *memory) openPage(kind Access, page int) {
	m.changes++
	m.direct[kind][page], m.isPort[kind][page] = m.mapped[kind][page], m.mapped[kind][page] == nil
	if m.watched[kind][page] || m.watchesAll {
		m.direct[kind][page], m.isPort[kind][page] = nil, false
	}
	if m.decoded != nil && (m.mapped[kind][page] != nil || m.decoded.isOpen[kind][page]) {
		m.decoded.isOpen[kind][page] = m.mapped[kind][page] != nil
		for window := range windowsInPage {
			m.openWindow(kind, page, window)
		}
	}
}

func (m *memory) openWindow(kind Access, page, window int) {
	open := m.direct[kind][page]
	if open == nil && !m.watchesAll && !m.near[kind].touches(window) {
		open = m.mapped[kind][page]
	}
	m.decoded.windows[kind][page*windowsInPage+window] = open
}

func (m *memory) openPages(kind Access) {
	for page := range Pages {
		m.openPage(kind, page)
	}
}

// WatchAll turns OnAccess on for every access, or back to those that Watch and Narrow ask for.
func (m *memory) WatchAll(on bool) {
	m.watchesAll = on
	m.openPages(Read)
	m.openPages(Write)
}

// Narrow adds an address to those whose accesses are wanted, or removes one that was added. After the first call, the CPU may
// skip OnAccess for an access to a watched page that covers none of them.
func (m *memory) Narrow(kind Access, address uint32, wanted bool) {
	if m.near[kind] == nil {
		m.near[kind], m.nearCounts[kind] = new(wordSet), map[uint16]int{}
		m.openPages(kind)
	}
	m.changes++
	counts := m.nearCounts[kind]
	for _, start := range []uint32{address, address - 2} { // A long that starts a word earlier covers it too.
		word := uint16(start) &^ 1
		if wanted {
			counts[word]++
		} else {
			counts[word]--
		}
		window := int(word / windowSize)
		was := m.near[kind].touches(window)
		m.near[kind].set(start, counts[word] > 0)
		if m.decoded != nil && m.near[kind].touches(window) != was {
			for page := range Pages {
				if m.watched[kind][page] {
					m.openWindow(kind, page, window)
				}
			}
		}
	}
}

func (m *memory) watches(kind Access, address uint32, size m68k.Size) bool {
	watched, near := &m.watched[kind&1], m.near[kind&1]
	return m.watchesAll || (near == nil || near.has(address)) && (watched[uint8(address>>16)] || watched[uint8((address+uint32(size)-1)>>16)])
}
