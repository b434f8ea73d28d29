package server

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

// software is the server's name in the protocol's greeting.
const software = "regpath"

// A door counts the connections that are open.
type door struct {
	limits Limits

	mu   sync.Mutex
	all  int
	from map[netip.Prefix]int
}

// enter counts a connection in, and returns the function that counts it out.
func (d *door) enter(remote net.Addr) (leave func(), err error) {
	origin := originOf(remote)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.all >= d.limits.Visitors:
		return nil, fmt.Errorf("the server is full (its limit of visitors is %d); try again later", d.limits.Visitors)
	case d.from[origin] >= d.limits.PerAddress:
		return nil, fmt.Errorf("too many connections from your address (the limit is %d); close one and try again", d.limits.PerAddress)
	case d.from == nil:
		d.from = map[netip.Prefix]int{}
	}
	d.all++
	d.from[origin]++
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.all--
		if d.from[origin]--; d.from[origin] == 0 {
			delete(d.from, origin)
		}
	}, nil
}

// originOf returns an IPv4 address, or the /64 of an IPv6 address, since one machine may own all of that.
func originOf(remote net.Addr) netip.Prefix {
	endpoint, _ := netip.ParseAddrPort(remote.String())
	addr := endpoint.Addr().Unmap()
	origin, _ := addr.Prefix(min(addr.BitLen(), 64))
	return origin
}

// turnAway closes a connection with a reason that the client shows. It sends
// SSH_MSG_DISCONNECT before any key exchange (RFC 4253, 6 and 11.1), so a refusal costs no cryptography.
func turnAway(conn net.Conn, why error) {
	const tooManyConnections, block, header = 12, 8, 5
	payload := gossh.Marshal(struct {
		Reason            uint32 `sshtype:"1"`
		Message, Language string
	}{Reason: tooManyConnections, Message: why.Error()})
	padding := 2*block - (header+len(payload))%block
	length := binary.BigEndian.AppendUint32(nil, uint32(1+len(payload)+padding))

	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = conn.Write(slices.Concat([]byte("SSH-2.0-"+software+"\r\n"), length, []byte{byte(padding)}, payload, make([]byte, padding)))
	// To close with the client's greeting unread would reset the connection, and lose the reason.
	_, _ = io.CopyN(io.Discard, conn, 64<<10)
	_ = conn.Close()
}
