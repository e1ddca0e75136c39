package dev.yonder.mpi.file;

import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Gives the failures of a file system their MPI class. The JDK hides the error number, but quotes the C library's text for it. */
final class IoErrors {
    private IoErrors() {}

    /** Explains a failure to do something, which reads on from "cannot" and up to the path. */
    static Misuse of(String purpose, Path path, IOException failure) {
        return explained(classOf(reasonOf(failure)), purpose, path, failure);
    }

    /** The C library's text may be in another language, so the free space is a second witness of a full disk. */
    static Misuse ofWrite(String purpose, Path path, long bytes, IOException failure) {
        int errorClass = classOf(reasonOf(failure));
        Path folder = path.toAbsolutePath().getParent();
        boolean full = errorClass == ErrorClass.IO
                && folder != null
                && folder.toFile().getTotalSpace() > 0
                && folder.toFile().getUsableSpace() < bytes;
        return explained(full ? ErrorClass.NO_SPACE : errorClass, purpose, path, failure);
    }

    private static Misuse explained(int errorClass, String purpose, Path path, IOException failure) {
        return new Misuse(errorClass, "cannot " + purpose + " " + path + ": " + reasonOf(failure), failure);
    }

    private static String reasonOf(IOException failure) {
        String reason = switch (failure) {
            case NoSuchFileException _ -> "No such file or directory";
            case FileAlreadyExistsException _ -> "File exists";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException named -> named.getReason();
            default -> failure.getMessage();
        };
        return reason == null ? failure.toString() : reason;
    }

    /** Where glibc and musl differ, both texts are listed. */
    private static int classOf(String reason) {
        return switch (reason) {
            case "No such file or directory" -> ErrorClass.NO_SUCH_FILE;
            case "File exists" -> ErrorClass.FILE_EXISTS;
            case "Permission denied", "Operation not permitted" -> ErrorClass.ACCESS;
            case "No space left on device" -> ErrorClass.NO_SPACE;
            case "Disk quota exceeded", "Quota exceeded" -> ErrorClass.QUOTA;
            case "Read-only file system" -> ErrorClass.READ_ONLY;
            case "Text file busy" -> ErrorClass.FILE_IN_USE;
            case "File name too long", "Filename too long", "Is a directory", "Not a directory" -> ErrorClass.BAD_FILE;
            default -> ErrorClass.IO;
        };
    }
}
