package dev.yonder.data;

/** How the bytes of an operation reached the other rank, as the counters tell it. */
public enum TransferPath {
    /** Loads, stores or one copy in memory that both ranks have mapped. */
    MAPPED,
    /** One copy by the receiver, out of the sender's own memory on the same host. */
    CROSS_MEMORY,
    /** A read or a write by a network device. */
    DEVICE,
    /** A small or medium message, copied into the transport's stream without asking the receiver. */
    EAGER,
    /** A large message, sent through the transport's stream once the receiver had a place for it. */
    STREAMED,
    /** A window's call, sent through the transport's stream and carried out by the target's process. */
    SERVED
}
