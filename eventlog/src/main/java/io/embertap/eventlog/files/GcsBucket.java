package io.embertap.eventlog.files;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.HttpStatusCodes;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.StorageScopes;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.GoogleCredentials;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Google Cloud Storage, with application default credentials; or the emulator that {@code STORAGE_EMULATOR_HOST} names. */
final class GcsBucket implements Bucket {
    private final String name;
    private final Storage.Objects objects;

    GcsBucket(String name) throws IOException {
        this.name = name;
        String emulator = requireNonNullElse(System.getenv("STORAGE_EMULATOR_HOST"), "");
        HttpRequestInitializer credentials = emulator.isEmpty()
                ? new HttpCredentialsAdapter(
                        GoogleCredentials.getApplicationDefault().createScoped(StorageScopes.DEVSTORAGE_READ_ONLY))
                : request -> {};
        Storage.Builder storage = new Storage.Builder(
                        new NetHttpTransport(), GsonFactory.getDefaultInstance(), credentials)
                .setApplicationName("embertap");
        if (!emulator.isEmpty()) {
            storage.setRootUrl(emulator.contains("://") ? emulator : "http://" + emulator);
        }
        objects = storage.build().objects();
    }

    @Override
    public String address() {
        return "gs://" + name + "/";
    }

    @Override
    public List<Item> list(String prefix) throws IOException {
        List<Item> items = new ArrayList<>();
        Storage.Objects.List request = objects.list(name).setPrefix(prefix).setDelimiter("/");
        do {
            Objects page = explained(request::execute);
            requireNonNullElse(page.getItems(), List.<StorageObject>of()).forEach(object -> items.add(item(object)));
            requireNonNullElse(page.getPrefixes(), List.<String>of())
                    .forEach(directory -> items.add(new Item(this, directory, 0)));
            request.setPageToken(page.getNextPageToken());
        } while (request.getPageToken() != null);
        return items;
    }

    @Override
    public Optional<Item> object(String key) throws IOException {
        return explained(() -> {
            try {
                return Optional.of(item(objects.get(name, key).execute()));
            } catch (GoogleJsonResponseException e) {
                if (e.getStatusCode() == HttpStatusCodes.STATUS_CODE_NOT_FOUND) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    @Override
    public InputStream read(String key) throws IOException {
        return explained(() -> objects.get(name, key).executeMediaAsInputStream());
    }

    private Item item(StorageObject object) {
        return new Item(this, object.getName(), object.getSize().longValue());
    }

    /** The library's own message is the whole response, over many lines. */
    private static <T> T explained(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (GoogleJsonResponseException e) {
            throw new IOException(
                    "Cloud Storage says: " + e.getStatusCode() + " "
                            + (e.getDetails() == null
                                    ? e.getStatusMessage()
                                    : e.getDetails().getMessage()),
                    e);
        }
    }

    private interface Call<T> {
        T run() throws IOException;
    }
}
