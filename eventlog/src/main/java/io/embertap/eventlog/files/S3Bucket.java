package io.embertap.eventlog.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** S3 or a compatible store, with the credentials, region and endpoint that the AWS SDK finds. */
final class S3Bucket implements Bucket {
    private final String scheme;
    private final String name;
    private final S3Client client;

    S3Bucket(String scheme, String name) throws IOException {
        this.scheme = scheme;
        this.name = name;
        boolean ownEndpoint = System.getenv("AWS_ENDPOINT_URL") != null || System.getenv("AWS_ENDPOINT_URL_S3") != null;
        client = explained(() -> S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .region(region())
                .crossRegionAccessEnabled(!ownEndpoint)
                .forcePathStyle(ownEndpoint)
                .build());
    }

    @Override
    public String address() {
        return scheme + "://" + name + "/";
    }

    @Override
    public List<Item> list(String prefix) throws IOException {
        return explained(() -> {
            List<Item> items = new ArrayList<>();
            for (ListObjectsV2Response page : client.listObjectsV2Paginator(
                    request -> request.bucket(name).prefix(prefix).delimiter("/"))) {
                page.contents().forEach(object -> items.add(new Item(this, object.key(), object.size())));
                page.commonPrefixes().forEach(directory -> items.add(new Item(this, directory.prefix(), 0)));
            }
            return items;
        });
    }

    @Override
    public Optional<Item> object(String key) throws IOException {
        return explained(() -> {
            try {
                return Optional.of(new Item(
                        this,
                        key,
                        client.headObject(request -> request.bucket(name).key(key))
                                .contentLength()));
            } catch (NoSuchKeyException absent) {
                return Optional.empty();
            }
        });
    }

    @Override
    public InputStream read(String key) throws IOException {
        return explained(() -> client.getObject(request -> request.bucket(name).key(key)));
    }

    /** Any region will do to start with, as S3 then names the bucket's. */
    private static Region region() {
        try {
            return new DefaultAwsRegionProviderChain().getRegion();
        } catch (SdkException unset) {
            return Region.US_EAST_1;
        }
    }

    private static <T> T explained(Supplier<T> call) throws IOException {
        try {
            return call.get();
        } catch (SdkException e) {
            String message = String.valueOf(e.getMessage());
            throw new IOException(
                    message.startsWith("Unable to load credentials")
                            ? "no AWS credentials were found. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
                            : "S3 says: " + message,
                    e);
        }
    }
}
