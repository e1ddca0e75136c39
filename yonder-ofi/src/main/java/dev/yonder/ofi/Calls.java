package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_ADDR_UNSPEC;
import static dev.yonder.ofi.Constants.FI_COMPLETION;
import static dev.yonder.ofi.Constants.FI_DELIVERY_COMPLETE;

import dev.yonder.ofi.Native.Function;

/** An endpoint's calls that move data. Each gives 0, {@code -FI_EAGAIN} or another negative error. */
final class Calls {
    private final long endpoint;
    private final Function receive;
    private final Function inject;
    private final Function send;
    private final Function read;
    private final Function write;

    // These structures describe a read or write. They can be reused at once: without the mode FI_ASYNC_IOV, a provider
    // does not read them after the call has returned.
    private final long message;
    private final long localRange;
    private final long remoteRange;
    private final long descriptor;

    /** The endpoint must be enabled already, since a provider may replace its function tables until then. */
    Calls(Port port) {
        endpoint = port.endpoint;
        receive = Function.of(endpoint, Field.EP_MSG, Field.MSG_RECV);
        inject = Function.of(endpoint, Field.EP_MSG, Field.MSG_INJECT);
        send = Function.of(endpoint, Field.EP_MSG, Field.MSG_SEND);
        read = Function.of(endpoint, Field.EP_RMA, Field.RMA_READMSG);
        write = Function.of(endpoint, Field.EP_RMA, Field.RMA_WRITEMSG);
        message = port.structure();
        localRange = port.structure();
        remoteRange = port.structure();
        descriptor = port.structure();
        Field.RMA_MSG_IOV.set(message, localRange);
        Field.RMA_DESC.set(message, descriptor);
        Field.RMA_IOV_COUNT.set(message, 1);
        Field.RMA_RMA_IOV.set(message, remoteRange);
        Field.RMA_RMA_IOV_COUNT.set(message, 1);
    }

    long receive(Operation slot) {
        return receive.call(endpoint, slot.local, slot.bytes, slot.descriptor, FI_ADDR_UNSPEC, slot.context);
    }

    /** Calls {@code fi_inject}. The buffer is free on return, and no completion is reported. */
    long inject(long local, long bytes, long peer) {
        return inject.call(endpoint, local, bytes, peer, 0, 0);
    }

    long post(Operation operation, long peer) {
        return switch (operation.kind) {
            case RECEIVE -> receive(operation);
            case INJECT -> inject(operation.local, operation.bytes, peer);
            case SEND ->
                send.call(endpoint, operation.local, operation.bytes, operation.descriptor, peer, operation.context);
            case READ -> read.call(endpoint, describe(operation, peer), FI_COMPLETION);
            // With a weaker completion, a flush would have to rely on an order that some providers lack.
            case WRITE -> write.call(endpoint, describe(operation, peer), FI_COMPLETION | FI_DELIVERY_COMPLETE);
        };
    }

    private long describe(Operation operation, long peer) {
        Field.LOCAL_IOV_BASE.set(localRange, operation.local);
        Field.LOCAL_IOV_LEN.set(localRange, operation.bytes);
        Native.MEMORY.putLong(descriptor, operation.descriptor);
        Field.REMOTE_ADDR.set(remoteRange, operation.remote);
        Field.REMOTE_LEN.set(remoteRange, operation.bytes);
        Field.REMOTE_KEY.set(remoteRange, operation.key);
        Field.RMA_ADDR.set(message, peer);
        Field.RMA_CONTEXT.set(message, operation.context);
        return message;
    }
}
