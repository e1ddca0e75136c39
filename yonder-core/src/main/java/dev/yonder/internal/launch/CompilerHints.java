package dev.yonder.internal.launch;

import java.util.List;

/**
 * Tells a rank's JIT compiler where to cut the message path. Left alone, it inlines the whole path into each of its
 * callers, and so compiles it four or five times, on cores that the ranks need. With these methods out of line, each
 * piece is compiled once, and again only by itself when a new case turns up. A cut costs a message about a nanosecond.
 *
 * <p>The JVM would also compile the small methods inside each piece by themselves first, since they are called most often. So
 * C2 waits longer than usual for a method's calls to add up, except at the cuts. By the time that a small method is due, a
 * compiled piece has taken it in. A running loop is compiled as soon as ever.
 */
final class CompilerHints {
    static final String PACKAGE = "dev.yonder.";

    /** Methods, by class. A star stands for the rest of a name. */
    static final List<String> OUT_OF_LINE = List.of(
            "ArrayOperations::all*",
            "ArrayOperations::broadcast*",
            "ArrayOperations::exclusiveScan*",
            "ArrayOperations::gather*",
            "ArrayOperations::reduce*",
            "ArrayOperations::sca*",
            "Request::awaitAll",
            "ValueOperations::decode*",
            "ValueOperations::message",
            "array.GlobalArray::get",
            "array.GlobalArray::pieces",
            "array.GlobalArray::put",
            "data.Layout::copy",
            "data.ShapeCopy::copy*",
            "data.StridedCopy::between",
            "data.StridedCopyTemplate*::copy*",
            "grid.Face::copy",
            "internal.channel.BulkSend::*Piece*",
            "internal.channel.Completion::tellListeners",
            "internal.channel.Engine::lock",
            "internal.channel.Engine::unlock",
            "internal.channel.EngineLock::lockSlowly",
            "internal.channel.FlowControl::signal",
            "internal.channel.FrameReceiver::*Piece",
            "internal.channel.FrameReceiver::receive",
            "internal.channel.LongMap::put",
            "internal.channel.LongMap::remove",
            "internal.channel.OutputList::drainEach",
            "internal.channel.Peer::begin",
            "internal.channel.Peer::commit",
            "internal.channel.Peer::post",
            "internal.channel.Peer::push",
            "internal.channel.ProgressDriver::progress",
            "internal.channel.ProgressDriver::work",
            "internal.channel.SendQueues::serve",
            "internal.channel.Spinner::poll",
            "internal.channel.Spinner::spin",
            "internal.channel.Spinner::yieldCore",
            "internal.channel.Waiting::await*",
            "internal.channel.Waiting::poll*",
            "internal.channel.Waiting::sleep",
            "internal.memory.Loan::recall",
            "internal.memory.Operand::segmentOfArray",
            "internal.memory.Operand::setSpan",
            "internal.memory.PieceCopier::copyLong",
            "internal.memory.RawMemory::copyChecked*",
            "internal.memory.Segments::copyApart",
            "internal.memory.SpareBuffers::lend",
            "internal.memory.Spans::segment",
            "internal.memory.UnsafeMemory::copy",
            "internal.memory.atomic.AdaptiveAtomics::fetchAndOp",
            "internal.memory.atomic.LockFreeLines::lockRange",
            "internal.memory.atomic.Stripes::await",
            "internal.memory.reduce.Reductions::compute",
            "internal.memory.reduce.Reductions::reduceByVectors",
            "internal.memory.reduce.ShortRanges::tryReduce",
            "internal.memory.reduce.StagingArrays::reduce",
            "internal.platform.CopyLoops::copy",
            "internal.platform.MappedLoops::reduce",
            "internal.platform.SocketCalls::call",
            "internal.platform.SocketCalls::send",
            "internal.platform.SystemCall::invoke",
            "internal.platform.VectorLoops::reduce",
            "internal.protocol.active.ActiveMessages::deliver",
            "internal.protocol.active.ActiveMessages::sendEager",
            "internal.protocol.collective.Buffers::combineLong",
            "internal.protocol.collective.Collectives::all*",
            "internal.protocol.collective.Collectives::barrier",
            "internal.protocol.collective.Collectives::newCall",
            "internal.protocol.collective.Collectives::run*",
            "internal.protocol.collective.Collectives::start",
            "internal.protocol.collective.Execution::drive",
            "internal.protocol.collective.Execution::runBlocking",
            "internal.protocol.collective.Group::rank",
            "internal.protocol.collective.Interpreter::advance",
            "internal.protocol.collective.Interpreter::awaitRoom",
            "internal.protocol.collective.Interpreter::nextPlan",
            "internal.protocol.collective.Interpreter::planBatches",
            "internal.protocol.collective.Interpreter::startTransfers",
            "internal.protocol.collective.Interpreter::work",
            "internal.protocol.collective.MovementCalls::all*",
            "internal.protocol.collective.MovementCalls::broadcast",
            "internal.protocol.collective.MovementCalls::gather",
            "internal.protocol.collective.MovementCalls::scatter",
            "internal.protocol.collective.Partition::piece*",
            "internal.protocol.collective.ReductionAlgorithms::halve",
            "internal.protocol.collective.ReductionCalls::complete",
            "internal.protocol.collective.ReductionCalls::reduceScatter",
            "internal.protocol.collective.Schedule::copy",
            "internal.protocol.collective.Schedule::grow",
            "internal.protocol.collective.Schedule::receive",
            "internal.protocol.collective.Schedule::send",
            "internal.protocol.collective.SlotReductions::fold",
            "internal.protocol.collective.SlotRounds::arrive",
            "internal.protocol.collective.SlotRounds::awaitAll",
            "internal.protocol.collective.Slots::pollForPost",
            "internal.protocol.collective.Slots::wakeEachSleeper",
            "internal.protocol.collective.Transfers::arrive",
            "internal.protocol.collective.Transfers::keep",
            "internal.protocol.collective.Transfers::offer",
            "internal.protocol.collective.Transfers::pull",
            "internal.protocol.collective.Transfers::send",
            "internal.protocol.collective.Transfers::takeUnexpected",
            "internal.protocol.collective.UnevenArrays::allocate",
            "internal.protocol.collective.UnevenArrays::arrange",
            "internal.protocol.collective.UnevenArrays::begin",
            "internal.protocol.collective.UnevenArrays::emptyCells",
            "internal.protocol.mailbox.MailboxFrames::send",
            "internal.protocol.mailbox.Packer::finish",
            "internal.protocol.rendezvous.EarlyData::a*",
            "internal.protocol.rendezvous.Pull::write",
            "internal.protocol.rendezvous.Rendezvous::end",
            "internal.protocol.rendezvous.Rendezvous::forget",
            "internal.protocol.rendezvous.Rendezvous::offer",
            "internal.protocol.rendezvous.Rendezvous::open",
            "internal.protocol.rendezvous.Rendezvous::pull",
            "internal.protocol.rendezvous.Rendezvous::send",
            "internal.protocol.tagged.PayloadFetch::<init>",
            "internal.protocol.tagged.PayloadFetch::deliver",
            "internal.protocol.tagged.Receives::find",
            "internal.protocol.tagged.Receives::finish",
            "internal.protocol.tagged.Receives::postAndSpin",
            "internal.protocol.tagged.Receives::receiveWhole",
            "internal.protocol.tagged.Receives::startAsync",
            "internal.protocol.tagged.Sends::offer",
            "internal.protocol.tagged.Sends::start*",
            "internal.protocol.tagged.Sends::tryPackInFrame",
            "internal.protocol.tagged.Sends::trySendMedium",
            "internal.protocol.tagged.TaggedFrames::route",
            "internal.protocol.tagged.TaggedMessages::receiveDuring",
            "internal.protocol.tagged.TeamMessages::arrive",
            "internal.protocol.tagged.TeamMessages::fetch",
            "internal.protocol.tagged.TeamMessages::hand",
            "internal.protocol.tagged.TeamMessages::post",
            "internal.protocol.window.WindowState::mapped",
            "internal.protocol.window.access.Copies::start",
            "internal.protocol.window.access.Copies::transfer",
            "internal.protocol.window.access.Updates::accumulateRange",
            "internal.protocol.window.access.Updates::checked",
            "internal.protocol.window.part.Part::update",
            "internal.protocol.window.remote.Origin::flush",
            "internal.protocol.window.remote.RemoteOperation::finish",
            "internal.protocol.window.remote.RemoteTarget::finish",
            "internal.protocol.window.remote.RemoteTarget::startTransfer",
            "internal.protocol.window.remote.RemoteTarget::store",
            "internal.protocol.window.remote.Route::flush",
            "internal.protocol.window.remote.Route::start",
            "internal.protocol.window.remote.TargetService::confirm",
            "internal.protocol.window.remote.TargetService::piece",
            "internal.protocol.window.remote.TargetService::store",
            "internal.protocol.window.sync.ActiveTargetSync::*",
            "internal.protocol.window.sync.Locks::acquire",
            "internal.protocol.window.sync.Locks::lock",
            "internal.protocol.window.sync.Locks::unlock",
            "internal.transport.shm.RingWriter::flush",
            "internal.transport.shm.RingWriter::makeRoom",
            "internal.transport.shm.ShmTransport::poll",
            "internal.transport.stream.Reassembler::hold",
            "internal.transport.stream.Reassembler::readCut",
            "internal.transport.stream.Reassembler::readPayload",
            "internal.transport.stream.StreamLink::flush",
            "internal.transport.tcp.Connection::read",
            "internal.transport.tcp.RecordReader::place",
            "internal.transport.tcp.RecordReader::read",
            "internal.transport.tcp.RecordReader::resume",
            "internal.transport.tcp.SocketSelector::dispatch",
            "internal.transport.tcp.TcpLink::write",
            "internal.transport.tcp.TcpTransport::poll",
            "internal.transport.tcp.TcpTransport::selectNowAndThen");

    /** These stay out of line too. They are not compiled early, since the vector loops may yet take their work over. */
    static final List<String> REDUCTION_LOOPS = List.of(
            "internal.memory.reduce.FloatingLoops::apply",
            "internal.memory.reduce.IntegerLoops::apply",
            "internal.memory.reduce.FloatingLoops::mayHoldNaN");

    /**
     * Methods that only run around a poll, a yield or a sleep. C2 would gain nothing there, and would compile them anew for each
     * turn that a wait takes for the first time.
     */
    static final List<String> FIRST_TIER_ONLY = List.of(
            "internal.channel.Waiting::poll*",
            "internal.channel.Waiting::awaitAfterSpin",
            "internal.channel.Waiting::awaitUntimed",
            "internal.channel.Waiting::checkMayWait",
            "internal.channel.Spinner::poll",
            "internal.channel.Spinner::yieldCore",
            "internal.channel.ProgressThread::s*",
            "internal.memory.atomic.Stripes::await");

    /** Three times the JVM's default. So many further calls of a method cost about as much as its compilation. */
    private static final int CALLS_BEFORE_C2 = 15_000;

    /** The same for calls and turns of loops together, which is 10,000 more by default too. */
    private static final int CALLS_AND_TURNS_BEFORE_C2 = 25_000;

    /** The share of those numbers, and of the first tier's, at which a method at a cut is compiled. */
    private static final double SHARE_AT_CUTS = 0.3;

    /**
     * The JDK makes a few classes as a rank starts. C1 would spend 50 ms on this one long method, which is then hardly called again.
     */
    static final String LATE = "jdk.internal.classfile.impl.StackMapGenerator::processBlock";

    private CompilerHints() {}

    static List<String> options() {
        return List.of(
                "-XX:Tier4InvocationThreshold=" + CALLS_BEFORE_C2,
                "-XX:Tier4CompileThreshold=" + CALLS_AND_TURNS_BEFORE_C2,
                // Busy ranks keep C2's queue long, and the JVM then stops profiling.
                // C2 takes a call with no profile for a cold one, and does not inline it.
                "-XX:Tier3DelayOn=1000",
                commands());
    }

    /** One option, in which the JVM reads each line as a command. */
    private static String commands() {
        StringBuilder option = new StringBuilder("-XX:CompileCommand=quiet");
        for (String method : OUT_OF_LINE) {
            option.append("\ndontinline,").append(PACKAGE).append(method);
            option.append("\nCompileThresholdScaling,")
                    .append(PACKAGE)
                    .append(method)
                    .append(',')
                    .append(SHARE_AT_CUTS);
        }
        for (String method : REDUCTION_LOOPS) {
            option.append("\ndontinline,").append(PACKAGE).append(method);
        }
        for (String method : FIRST_TIER_ONLY) {
            // C2 gives up at once, and the JVM then compiles the method with C1 and no profiling.
            option.append("\nMaxNodeLimit,").append(PACKAGE).append(method).append(",1");
        }
        return option.append("\nCompileThresholdScaling,")
                .append(LATE)
                .append(",50.0")
                .toString();
    }
}
