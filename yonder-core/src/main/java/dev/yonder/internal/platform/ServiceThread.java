package dev.yonder.internal.platform;

/**
 * A daemon thread of Yonder's that starts none of the program's work by itself. The search for a deadlock passes over these, so
 * any other thread that runs, or sleeps for a time, keeps a deadlock from being proven.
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
