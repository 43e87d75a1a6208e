package lockstep

import "slices"

// mailbox holds the messages of the present moment. Its storage is reused once
// they have all been delivered.
type mailbox struct {
	letters []letter
	bytes   []byte
}

type letter struct {
	deliver func([]byte)
	data    []byte
}

// keep returns a copy of data that lasts until the mailbox is next empty.
func (b *mailbox) keep(data []byte) []byte {
	b.bytes = append(b.bytes, data...)
	return slices.Clip(b.bytes[len(b.bytes)-len(data):])
}

func (b *mailbox) deliver() {
	for i := 0; i < len(b.letters); i++ {
		b.letters[i].deliver(b.letters[i].data)
	}
	b.letters, b.bytes = b.letters[:0], b.bytes[:0]
}

// send passes a message whose data the mailbox keeps to one receiver, by way
// of the fault hook.
func (g *Graph) send(m *Message, to string, deliver func([]byte)) {
	data := m.Data
	if g.Fault != nil {
		g.passing = *m
		g.passing.To, g.passing.Time = to, g.Now()
		delay, drop := g.Fault(&g.passing)
		switch altered := g.passing.Data; {
		case drop:
			return
		case delay > 0:
			late := slices.Clone(altered)
			g.agenda.schedule(&event{run: func() { deliver(late) }}, delay)
			return
		case len(altered) != len(data) || len(data) > 0 && &altered[0] != &data[0]:
			data = g.mail.keep(altered)
		}
	}
	g.mail.letters = append(g.mail.letters, letter{deliver, data})
}
