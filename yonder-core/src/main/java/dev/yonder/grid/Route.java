package dev.yonder.grid;

/**
 * One rank's ends of a {@link Channel}. What it sends arrives in the channel of the same number at its target.
 *
 * @param target the rank that it sends to, or {@link Grid#NONE}
 * @param sendBytes the size of what it sends in a step
 * @param source the rank that it receives from, or {@link Grid#NONE}
 * @param receiveBytes the size of what it receives in a step
 */
public record Route(int target, long sendBytes, int source, long receiveBytes) {
    /** {@return a route that sends as many bytes as it receives} */
    public static Route of(int target, int source, long bytes) {
        return new Route(target, bytes, source, bytes);
    }
}
