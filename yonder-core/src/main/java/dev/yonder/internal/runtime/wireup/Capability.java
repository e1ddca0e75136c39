package dev.yonder.internal.runtime.wireup;

/**
 * A transport or fast path, and whether it works on this machine.
 *
 * @param detail what it gives, or why it does not work
 */
public record Capability(String name, boolean works, String detail) {}
