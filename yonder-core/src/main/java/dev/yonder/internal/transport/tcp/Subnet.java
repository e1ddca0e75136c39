package dev.yonder.internal.transport.tcp;

import java.net.InetAddress;

/** An address with the length of its network prefix, written as in {@code 10.1.0.7/16} or {@code fd00::7/64}. */
record Subnet(InetAddress address, int prefixBits) {
    Subnet {
        int most = address.getAddress().length * Byte.SIZE;
        if (prefixBits < 0 || prefixBits > most) {
            throw new IllegalArgumentException("the prefix has " + prefixBits + " bits, but must have 0 to " + most);
        }
    }

    /** Reads a literal, and never asks a name service. */
    static Subnet parse(String text) {
        int slash = text.indexOf('/');
        if (slash < 0) {
            throw new IllegalArgumentException("'" + text + "' has no prefix length");
        }
        return new Subnet(InetAddress.ofLiteral(text.substring(0, slash)), Integer.parseInt(text.substring(slash + 1)));
    }

    boolean contains(InetAddress other) {
        byte[] ours = address.getAddress();
        byte[] theirs = other.getAddress();
        if (ours.length != theirs.length) {
            return false;
        }
        for (int bit = 0; bit < prefixBits; bit++) {
            if (((ours[bit / Byte.SIZE] ^ theirs[bit / Byte.SIZE]) & (0x80 >> (bit % Byte.SIZE))) != 0) {
                return false;
            }
        }
        return true;
    }

    /** The text for other hosts, which is without an IPv6 scope since that names an interface of this one. */
    @Override
    public String toString() {
        String text = address.getHostAddress();
        int scope = text.indexOf('%');
        return (scope < 0 ? text : text.substring(0, scope)) + "/" + prefixBits;
    }
}
