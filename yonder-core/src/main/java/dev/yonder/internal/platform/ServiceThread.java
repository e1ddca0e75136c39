package dev.yonder.internal.platform;

/**
 * A daemon thread of Yonder's that never starts any of the program's work by itself. Deadlock detection ignores these
 * threads. Any other thread that runs, or sleeps with a timeout, keeps a deadlock from being proven.
 */
public class ServiceThread extends Thread {
    @SuppressWarnings("this-escape") // The method is final.
    public ServiceThread(String name, Runnable body) {
        super(body, name);
        setDaemon(true);
    }

    public static Thread start(String name, Runnable body) {
        Thread thread = new ServiceThread(name, body);
        thread.start();
        return thread;
    }
}
